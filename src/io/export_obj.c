/* A model as Wavefront OBJ, with NAME.mtl and NAME_1.png... beside it. All are written before any
 * is put in place, and the OBJ goes last. */
#include "io/export.h"
#include "io/file.h"
#include "io/images.h"

#include <stdarg.h>
#include <string.h>

/* MTL says glass as a low opacity, which must leave it something to show. */
#define CLEAREST 0.75

/* An image that has been written. */
typedef struct ImageFile {
    const LookImage *image;
    const char *name;
} ImageFile;

typedef struct Export {
    Context *context;
    Model *model;
    const char *path;
    OutputFile *files; /* the OBJ, then those beside it */
    uint32_t file_count;
    ARRAY(ImageFile) images;
    bool has_colors;
    size_t vertices, uvs; /* written so far */
} Export;

/* As fprintf(), for a format that has only keywords and numbers. The locale's decimal mark, a comma
 * or a character beyond ASCII, becomes a point. */
static void write_numbers(FILE *stream, const char *format, ...) PRINTF_LIKE(2);
static void write_numbers(FILE *stream, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        if (*c != ',' && (uint8_t)*c < 0x80) {
            text[length++] = *c;
        } else if (text[length - 1] != '.') {
            text[length++] = '.';
        }
    }
    (void)fwrite(text, 1, length, stream);
}

static bool is_control(char c) {
    return (unsigned char)c < ' ' || c == 0x7f;
}

/* A name cannot break its line, start a comment or continue on the next. */
static void write_name(FILE *stream, const char *name, const char *unnamed, uint32_t index) {
    if (!*name) {
        (void)fprintf(stream, "%s_%u", unnamed, index + 1);
    }
    for (; *name; name++) {
        (void)fputc(is_control(*name) || strchr(" #\\", *name) ? '_' : *name, stream);
    }
}

static void write_look_name(FILE *stream, const Model *model, uint32_t index) {
    const ModelLook *looks = model->looks.items;
    write_name(stream, looks[index].name, "material", index);
    for (uint32_t i = 0; *looks[index].name && i < index; i++) {
        if (brz_keys_match(looks[i].name, looks[index].name)) {
            (void)fprintf(stream, ".%03u", index);
            break;
        }
    }
    (void)fputc('\n', stream);
}

static brz_status open_beside(Arena *arena, Export *export, const char *ending, FILE **stream,
                              const char **name) {
    size_t size = strlen(export->path) + strlen(ending) + 1;
    char *path = SCRATCH(arena, char, size);
    int stem = (int)(brz_file_extension(export->path) - export->path);
    (void)snprintf(path, size, "%.*s%s", stem, export->path, ending);
    *name = brz_file_name(path);
    for (char *c = path + (*name - path); *c; c++) {
        *c = (char)(is_control(*c) ? '_' : *c);
    }
    TRY(brz_output_open(export->context, path, &export->files[export->file_count]));
    *stream = export->files[export->file_count++].stream;
    return BRZ_OK;
}

/* Equal images share a file. WebP becomes PNG, since few readers of OBJ take it. */
static brz_status write_image(Arena *arena, Export *export, LookImage *image, const char **name) {
    for (uint32_t i = 0; i < export->images.count; i++) {
        const LookImage *old = export->images.items[i].image;
        if (old->size == image->size && memcmp(old->bytes, image->bytes, image->size) == 0) {
            *name = export->images.items[i].name;
            return BRZ_OK;
        }
    }
    const char *type = brz_image_type(image->bytes, image->size);
    bool converts = type && strstr(type, "webp") && brz_reads_webp();
    const char *other = image->path ? brz_file_extension(image->path) : ".image";
    char ending[32];
    (void)snprintf(ending, sizeof ending, "_%u%.8s", export->images.count + 1,
                   converts || (type && strstr(type, "png")) ? ".png"
                   : type && strstr(type, "jpeg")            ? ".jpg"
                                                             : other);
    FILE *stream;
    TRY(open_beside(arena, export, ending, &stream, name));
    SCRATCH_PUSH(arena, &export->images, (ImageFile){image, *name});
    LookImage *png = NULL;
    TRY(converts ? brz_make_common_image(export->context, image, &png) : BRZ_OK);
    (void)fwrite((png ? png : image)->bytes, 1, (png ? png : image)->size, stream);
    brz_release_image(png);
    return BRZ_OK;
}

/* MTL has no place for occlusion, or for metal and roughness in one image. */
static brz_status write_maps(Arena *arena, Export *export, const ModelLook *look, FILE *stream) {
    static const char *const keywords[MAP_KINDS] = {
        [BRZ_MAP_COLOR] = "map_Kd", [BRZ_MAP_NORMAL] = "norm", [BRZ_MAP_EMISSION] = "map_Ke"};
    for (brz_map_kind kind = 0; kind <= BRZ_MAP_EMISSION; kind++) {
        const LookMap *map = &look->maps[kind];
        const char *name;
        if (keywords[kind] && look_image(look, kind) && map->uv_set == 0) {
            TRY(write_image(arena, export, map->image, &name));
            (void)fprintf(stream, "%s %s\n", keywords[kind], name);
        }
    }
    return BRZ_OK;
}

static brz_status write_looks(Arena *arena, Export *export) {
    const Model *model = export->model;
    FILE *stream;
    const char *name;
    TRY(open_beside(arena, export, ".mtl", &stream, &name));
    (void)fprintf(export->files[0].stream, "mtllib %s\n", name);
    for (uint32_t i = 0; i < model->looks.count; i++) {
        const ModelLook *look = &model->looks.items[i];
        (void)fputs("newmtl ", stream);
        write_look_name(stream, model, i);
        write_numbers(stream, "Kd %.6g %.6g %.6g\nd %.6g\n", look->color.x, look->color.y,
                      look->color.z, look->opacity * (1 - CLEAREST * look->transmission));
        write_numbers(stream, "Ke %.6g %.6g %.6g\n", look->emission.x, look->emission.y,
                      look->emission.z);
        if (!look_image(look, BRZ_MAP_METAL_ROUGHNESS)) {
            write_numbers(stream, "Pr %.6g\nPm %.6g\n", look->roughness, look->metallic);
        }
        TRY(write_maps(arena, export, look, stream));
        (void)fputc('\n', stream);
    }
    return BRZ_OK;
}

/* MTL's own options for tiling are seldom read, so the colour map's transform goes into the UVs.
 * A vertex that two looks share takes that of the later. */
static void write_uvs(Arena *arena, const Export *export, const Mesh *mesh) {
    const float **transforms = SCRATCH_ZEROED(arena, const float *, mesh->vertex_count);
    for (uint32_t r = 0; r < mesh->range_count; r++) {
        brz_mesh_range range = mesh->ranges[r];
        const ModelLook *look = brz_find_look(export->model, range.material);
        for (uint32_t i = 0; look && look->maps[BRZ_MAP_COLOR].image && i < range.index_count;
             i++) {
            transforms[mesh->indices[range.first_index + i]] = look->maps[BRZ_MAP_COLOR].transform;
        }
    }
    const LookMap plain = brz_plain_map(NULL);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *t = transforms[i] ? transforms[i] : plain.transform;
        float u = mesh->uvs[2 * i];
        float v = mesh->uvs[2 * i + 1];
        write_numbers(export->files[0].stream, "vt %.9g %.9g\n", t[0] * u + t[2] * v + t[4],
                      1 - (t[1] * u + t[3] * v + t[5]));
    }
}

static void write_vertices(Arena *arena, const Export *export, const Mesh *mesh, Pose pose) {
    static const uint8_t white[] = {255, 255, 255};
    FILE *stream = export->files[0].stream;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 p = pose_apply(pose, v3_widen(mesh->positions[v]));
        write_numbers(stream, "v %.9g %.9g %.9g", p.x, p.y, p.z);
        if (export->has_colors) {
            const uint8_t *c = mesh->colors ? mesh->colors + 4 * v : white;
            write_numbers(stream, " %.4g %.4g %.4g", c[0] / 255.0, c[1] / 255.0, c[2] / 255.0);
        }
        (void)fputc('\n', stream);
    }
    if (mesh->uvs) {
        write_uvs(arena, export, mesh);
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 n = quat_rotate(pose.rotation, v3_widen(mesh->normals[v]));
        write_numbers(stream, "vn %.7g %.7g %.7g\n", n.x, n.y, n.z);
    }
}

static void write_faces(const Export *export, const Mesh *mesh, brz_mesh_range range) {
    FILE *stream = export->files[0].stream;
    const Model *model = export->model;
    if (brz_find_look(model, range.material)) {
        (void)fputs("usemtl ", stream);
        write_look_name(stream, model, range.material - model->first_material);
    } else {
        (void)fprintf(stream, "usemtl id_%u\n", range.material);
    }
    for (uint32_t i = 0; i < range.index_count; i++) {
        size_t v = (size_t)mesh->indices[range.first_index + i] + 1;
        (void)fprintf(stream, i % 3 == 0 ? "f %zu/" : " %zu/", export->vertices + v);
        if (mesh->uvs) {
            (void)fprintf(stream, "%zu", export->uvs + v);
        }
        (void)fprintf(stream, i % 3 == 2 ? "/%zu\n" : "/%zu", export->vertices + v);
    }
}

static brz_status write_files(Arena *arena, void *data) {
    Export *export = data;
    Model *model = export->model;
    TRY(brz_output_open(export->context, export->path, &export->files[0]));
    export->file_count = 1;
    FILE *stream = export->files[0].stream;
    if (model->looks.count > 0) {
        TRY(write_looks(arena, export));
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        export->has_colors |= model->nodes.items[i].mesh && model->nodes.items[i].mesh->colors;
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        if (!node->mesh) {
            continue;
        }
        Mesh *mesh;
        TRY(brz_place_node(export->context, model, i, &mesh));
        (void)fputs("o ", stream);
        write_name(stream, node->name, "node", i);
        (void)fputc('\n', stream);
        write_vertices(arena, export, mesh, node->model_pose);
        for (uint32_t r = 0; r < mesh->range_count; r++) {
            write_faces(export, mesh, mesh->ranges[r]);
        }
        export->vertices += mesh->vertex_count;
        export->uvs += mesh->uvs ? mesh->vertex_count : 0;
    }
    /* A full disk shows here, before anything is replaced. */
    for (uint32_t i = 0; i < export->file_count; i++) {
        if (fflush(export->files[i].stream) != 0 || ferror(export->files[i].stream)) {
            return brz_output_commit(export->context, &export->files[i]);
        }
    }
    for (uint32_t i = export->file_count; i-- > 0;) {
        TRY(brz_output_commit(export->context, &export->files[i]));
    }
    return BRZ_OK;
}

brz_status brz_export_obj(Context *context, Model *model, const char *path) {
    Export export = {.context = context, .model = model, .path = path};
    export.files = NEW_ARRAY(context, OutputFile, MAP_KINDS * (size_t)model->looks.count + 2);
    if (!export.files) {
        return FAIL(context, BRZ_ERROR_MEMORY, "out of memory writing '%s'", path);
    }
    brz_status status = brz_arena_run(&context->scratch, write_files, &export);
    for (uint32_t i = 0; i < export.file_count; i++) {
        brz_output_discard(context, &export.files[i]);
    }
    brz_free(context, export.files);
    return status;
}
