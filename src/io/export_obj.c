/* A model as Wavefront OBJ, with NAME.mtl and NAME_1.png... beside it. All are written before any
 * is put in place, and the OBJ goes last. */
#include "io/export.h"
#include "io/file.h"
#include "io/glb.h"

#include <locale.h>
#include <string.h>

typedef struct Export {
    Context *context;
    Model *model;
    const char *path;
    OutputFile *files; /* the OBJ, then those beside it */
    uint32_t file_count;
    bool has_colors;
    size_t vertices, uvs; /* written so far */
} Export;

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

/* Looks with equal textures share a file. */
static brz_status write_texture(Arena *arena, Export *export, uint32_t index, const char **names) {
    const ModelLook *looks = export->model->looks.items;
    const ModelLook *look = &looks[index];
    for (uint32_t i = 0; i < index; i++) {
        if (looks[i].texture_size == look->texture_size &&
            memcmp(looks[i].texture, look->texture, look->texture_size) == 0) {
            names[index] = names[i];
            return BRZ_OK;
        }
    }
    const char *type = brz_image_type(look->texture, look->texture_size);
    const char *other = look->texture_path ? brz_file_extension(look->texture_path) : ".image";
    char ending[32];
    (void)snprintf(ending, sizeof ending, "_%u%.8s", index + 1,
                   !type                 ? other
                   : strstr(type, "png") ? ".png"
                                         : ".jpg");
    FILE *stream;
    TRY(open_beside(arena, export, ending, &stream, &names[index]));
    (void)fwrite(look->texture, 1, look->texture_size, stream);
    return BRZ_OK;
}

static brz_status write_looks(Arena *arena, Export *export) {
    const Model *model = export->model;
    const char **textures = SCRATCH_ZEROED(arena, const char *, model->looks.count);
    FILE *stream;
    const char *name;
    TRY(open_beside(arena, export, ".mtl", &stream, &name));
    (void)fprintf(export->files[0].stream, "mtllib %s\n", name);
    for (uint32_t i = 0; i < model->looks.count; i++) {
        const ModelLook *look = &model->looks.items[i];
        (void)fputs("newmtl ", stream);
        write_look_name(stream, model, i);
        (void)fprintf(stream, "Kd %.6g %.6g %.6g\nd %.6g\n", look->color.x, look->color.y,
                      look->color.z, look->opacity);
        if (look->texture) {
            TRY(write_texture(arena, export, i, textures));
            (void)fprintf(stream, "map_Kd %s\n", textures[i]);
        }
        (void)fputc('\n', stream);
    }
    return BRZ_OK;
}

static void write_vertices(const Export *export, const Mesh *mesh, Pose pose) {
    static const uint8_t white[] = {255, 255, 255};
    FILE *stream = export->files[0].stream;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 p = pose_apply(pose, v3_widen(mesh->positions[v]));
        (void)fprintf(stream, "v %.9g %.9g %.9g", p.x, p.y, p.z);
        if (export->has_colors) {
            const uint8_t *c = mesh->colors ? mesh->colors + 4 * v : white;
            (void)fprintf(stream, " %.4g %.4g %.4g", c[0] / 255.0, c[1] / 255.0, c[2] / 255.0);
        }
        (void)fputc('\n', stream);
    }
    for (size_t v = 0; mesh->uvs && v < mesh->vertex_count; v++) {
        (void)fprintf(stream, "vt %.9g %.9g\n", mesh->uvs[2 * v], 1 - mesh->uvs[2 * v + 1]);
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 n = quat_rotate(pose.rotation, v3_widen(mesh->normals[v]));
        (void)fprintf(stream, "vn %.7g %.7g %.7g\n", n.x, n.y, n.z);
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
        write_vertices(export, mesh, node->model_pose);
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
    export.files = NEW_ARRAY(context, OutputFile, model->looks.count + 2);
    locale_t plain = export.files ? newlocale(LC_ALL_MASK, "C", (locale_t)0) : (locale_t)0;
    if (!plain) {
        brz_free(context, export.files);
        return FAIL(context, BRZ_ERROR_MEMORY, "out of memory writing '%s'", path);
    }
    locale_t before = uselocale(plain);
    brz_status status = brz_arena_run(&context->scratch, write_files, &export);
    (void)uselocale(before);
    freelocale(plain);
    for (uint32_t i = 0; i < export.file_count; i++) {
        brz_output_discard(context, &export.files[i]);
    }
    brz_free(context, export.files);
    return status;
}
