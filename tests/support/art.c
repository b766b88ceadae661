#include "support/art.h"

#include "base/vector.h"
#include "support/check.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A failed write shows when the file is closed. */
#define PUT(...) ((void)fprintf(out, __VA_ARGS__))

static char folder[256];

static uint32_t visit_scratch_files(bool removes) {
    uint32_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            count += !removes || remove(scratch_file(entry->d_name)) != 0;
        }
    }
    if (listing) {
        (void)closedir(listing);
    }
    return count;
}

uint32_t count_scratch_files(void) {
    return visit_scratch_files(false);
}

static void remove_scratch_folder(void) {
    visit_scratch_files(true);
    (void)remove(folder);
}

const char *scratch_file(const char *name) {
    static char paths[8][600];
    static unsigned next;
    if (!*folder) {
        const char *place = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/brisance-test-XXXXXX", place ? place : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_scratch_folder), 0);
    }
    char *path = paths[next++ % 8];
    (void)snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

const char *write_scratch_file(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_file(name);
    (void)remove(path); /* some file systems flush a file that is written over */
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    return path;
}

const char *write_scratch_text(const char *name, const char *text) {
    return write_scratch_file(name, text, strlen(text));
}

const char *read_whole_file(const char *path, size_t *size) {
    static char content[1 << 22];
    FILE *in = fopen(path, "rb");
    if (!in) {
        return NULL;
    }
    size_t length = fread(content, 1, sizeof content - 1, in);
    assert_true(feof(in));
    (void)fclose(in);
    content[length] = '\0';
    if (size) {
        *size = length;
    }
    return content;
}

/* Bit 0, 1 and 2 of a corner's number choose the high side in x, y and z. */
static const int quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

static Vec3 corner_of(const ArtNode *node, int corner) {
    Vec3 signs = v3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    return v3_add(node->offset, v3_mul(signs, node->half));
}

static bool has_mesh(const ArtNode *node) {
    return node->half.x > 0;
}

static int parent_of(const ArtNode *nodes, int index) {
    int parent = nodes[index].parent ? index - 1 : -1;
    while (parent >= 0 && strcmp(nodes[parent].name, nodes[index].parent) != 0) {
        parent--;
    }
    return parent;
}

static Vec3 position_in_file(const ArtNode *nodes, int index) {
    return index < 0 ? v3(0, 0, 0)
                     : v3_add(nodes[index].at, position_in_file(nodes, parent_of(nodes, index)));
}

typedef struct Property {
    char key[64], value[64];
    bool is_number;
} Property;

static bool next_property(const char **text, Property *property) {
    if (!*text || !**text) {
        return false;
    }
    int length = (int)strcspn(*text, ";");
    int key = (int)strcspn(*text, "=;");
    int start = key < length ? key + 1 : key;
    (void)snprintf(property->key, sizeof property->key, "%.*s", key, *text);
    (void)snprintf(property->value, sizeof property->value, "%.*s", length - start, *text + start);
    property->is_number =
        *property->value && !property->value[strspn(property->value, "-.0123456789")];
    *text += length + ((*text)[length] != '\0');
    return true;
}

typedef struct Art {
    const ArtNode *nodes;
    int count;
    int bones[16], bone_count;
} Art;

/* The binary file of a glTF: this, then the corners of each node's box. */
typedef struct GltfStart {
    uint16_t indices[36];
    uint8_t joints[8][4];
    float weights[8][4];
    float times[2];
    float turns[2][4];
    float inverse_binds[16][16];
} GltfStart;

static void write_gltf_buffer(const Art *art) {
    GltfStart start = {.times = {0, 1}, .turns = {{0, 0, 0, 1}, {0, 0, sqrtf(0.5F), sqrtf(0.5F)}}};
    for (int i = 0; i < 36; i++) {
        start.indices[i] = (uint16_t)quads[i / 6]["012023"[i % 6] - '0'];
    }
    for (int corner = 0; corner < 8; corner++) {
        start.joints[corner][0] =
            (uint8_t)(corner & 2 && art->bone_count ? art->bone_count - 1 : 0);
        start.weights[corner][0] = 1;
    }
    for (int i = 0; i < art->bone_count; i++) {
        brz_vec3 at = v3_narrow(position_in_file(art->nodes, art->bones[i]));
        const float matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1};
        memcpy(start.inverse_binds[i], matrix, sizeof matrix);
    }
    FILE *out = fopen(write_scratch_file("art.bin", &start, sizeof start), "ab");
    assert_non_null(out);
    for (int i = 0; i < 8 * art->count; i++) {
        brz_vec3 corner = v3_narrow(corner_of(&art->nodes[i / 8], i % 8));
        (void)fwrite(&corner, sizeof corner, 1, out);
    }
    assert_int_equal(fclose(out), 0);
}

/* The nodes that have this parent, or nothing if there are none. */
static void put_children(FILE *out, const Art *art, int parent, const char *opening) {
    bool any = false;
    for (int i = 0; i < art->count; i++) {
        if (parent_of(art->nodes, i) == parent) {
            PUT("%s%d", any ? "," : opening, i);
            any = true;
        }
    }
    PUT("%s", any ? "]" : "");
}

static void put_gltf_node(FILE *out, const Art *art, int index) {
    const ArtNode *node = &art->nodes[index];
    double scale = node->scale != 0 ? node->scale : 1;
    PUT("%s\n{\"name\":\"%s\",\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[0,0,%.9g,%.9g],"
        "\"scale\":[%g,%g,%g]",
        index ? "," : "", node->name, node->at.x, node->at.y, node->at.z,
        sin(node->degrees * PI / 360), cos(node->degrees * PI / 360), scale, scale, scale);
    if (has_mesh(node)) {
        PUT(",\"mesh\":%d%s", index, node->is_skinned ? ",\"skin\":0" : "");
    }
    put_children(out, art, index, ",\"children\":[");
    PUT(",\"extras\":{");
    Property property;
    for (const char *text = node->properties; next_property(&text, &property);) {
        const char *quote = property.is_number ? "" : "\"";
        PUT("\"%s\":%s%s%s%s", property.key, quote, property.value, quote, *text ? "," : "");
    }
    PUT("}}");
}

static void put_accessor(FILE *out, size_t offset, int component, int count, const char *type) {
    PUT("%s\n{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%d,\"type\":\"%"
        "s\"}",
        offset ? "," : "", offset, component, count, type);
}

static void put_gltf(FILE *out, const Art *art) {
    size_t size = sizeof(GltfStart) + 96 * (size_t)art->count;
    PUT("{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"art.bin\",\"byteLength\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"scene\":0,\"scenes\":[",
        size, size);
    put_children(out, art, -1, "{\"nodes\":[");
    PUT("}],\"accessors\":[");
    put_accessor(out, 0, 5123, 36, "SCALAR");
    put_accessor(out, offsetof(GltfStart, joints), 5121, 8, "VEC4");
    put_accessor(out, offsetof(GltfStart, weights), 5126, 8, "VEC4");
    put_accessor(out, offsetof(GltfStart, times), 5126, 2, "SCALAR");
    put_accessor(out, offsetof(GltfStart, turns), 5126, 2, "VEC4");
    put_accessor(out, offsetof(GltfStart, inverse_binds), 5126, 16, "MAT4");
    for (int i = 0; i < art->count; i++) {
        put_accessor(out, sizeof(GltfStart) + 96 * (size_t)i, 5126, 8, "VEC3");
    }
    PUT("],\"materials\":[");
    for (int i = 0; i < art->count; i++) {
        const char *name = art->nodes[i].material;
        PUT("%s{\"name\":\"%s\"}", i ? "," : "", name ? name : "Paint");
    }
    PUT("],\"meshes\":[");
    for (int i = 0; i < art->count; i++) {
        PUT("%s\n{\"primitives\":[{\"indices\":0,\"material\":%d,\"attributes\":{\"POSITION\":%d%s}"
            "}]}",
            i ? "," : "", i, 6 + i,
            art->nodes[i].is_skinned ? ",\"JOINTS_0\":1,\"WEIGHTS_0\":2" : "");
    }
    PUT("],\"nodes\":[");
    for (int i = 0; i < art->count; i++) {
        put_gltf_node(out, art, i);
    }
    for (int i = 0; i < art->bone_count; i++) {
        PUT("%s%d", i ? "," : "],\"skins\":[{\"inverseBindMatrices\":5,\"joints\":[",
            art->bones[i]);
    }
    if (art->bone_count > 0) {
        PUT("]}],\"animations\":[{\"name\":\"bend\",\"samplers\":[{\"input\":3,\"output\":4}],"
            "\"channels\":[{\"sampler\":0,\"target\":{\"node\":%d,\"path\":\"rotation\"}}]}",
            art->bones[art->bone_count - 1]);
    }
    PUT("]}\n");
}

/* An object's id is one of these plus its node's index. */
enum { MODEL = 1000, GEOMETRY = 2000, MATERIAL = 3000, CLUSTER = 4000, SKIN = 5000 };

static void put_fbx_properties(FILE *out, const ArtNode *node, bool as_block) {
    Property property;
    PUT("%s", as_block ? "\t\t\tP: \"UDP3DSMAX\", \"KString\", \"\", \"U\", \"" : "");
    for (const char *text = node->properties; next_property(&text, &property);) {
        if (as_block) {
            PUT("%s%s%s&cr;&lf;", property.key, *property.value ? " =  " : "", property.value);
        } else if (property.is_number) {
            PUT("\t\t\tP: \"%s\", \"%s\", \"\", \"A+U\",%s\n", property.key,
                strchr(property.value, '.') ? "double" : "int", property.value);
        } else {
            PUT("\t\t\tP: \"%s\", \"KString\", \"\", \"U\", \"%s\"\n", property.key,
                property.value);
        }
    }
    PUT("%s", as_block ? "\"\n" : "");
}

static void put_fbx_node(FILE *out, const ArtNode *node, int index, double unit) {
    double scale = node->scale != 0 ? node->scale : 1;
    Vec3 at = v3_scale(node->at, unit);
    PUT("\tModel: %d, \"Model::%s\", \"%s\" {\n\t\tVersion: 232\n\t\tProperties70:  {\n"
        "\t\t\tP: \"InheritType\", \"enum\", \"\", \"\",1\n"
        "\t\t\tP: \"DefaultAttributeIndex\", \"int\", \"Integer\", \"\",0\n"
        "\t\t\tP: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",%.9g,%.9g,%.9g\n"
        "\t\t\tP: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",0,0,%g\n"
        "\t\t\tP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",%g,%g,%g\n",
        MODEL + index, node->name,
        has_mesh(node)  ? "Mesh"
        : node->is_bone ? "LimbNode"
                        : "Null",
        at.x, at.y, at.z, node->degrees, scale, scale, scale);
    put_fbx_properties(out, node, unit != 1);
    PUT("\t\t}\n\t}\n");
    if (!has_mesh(node)) {
        return;
    }
    PUT("\tMaterial: %d, \"Material::%s\", \"\" {\n\t\tShadingModel: \"phong\"\n\t}\n"
        "\tGeometry: %d, \"Geometry::\", \"Mesh\" {\n\t\tVertices: *24 {\n\t\t\ta: ",
        MATERIAL + index, node->material ? node->material : "Paint", GEOMETRY + index);
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = v3_scale(corner_of(node, corner), unit);
        PUT("%s%.9g,%.9g,%.9g", corner ? "," : "", p.x, p.y, p.z);
    }
    PUT("\n\t\t}\n\t\tPolygonVertexIndex: *24 {\n\t\t\ta: ");
    for (int f = 0; f < 6; f++) {
        PUT("%s%d,%d,%d,%d", f ? "," : "", quads[f][0], quads[f][1], quads[f][2], ~quads[f][3]);
    }
    PUT("\n\t\t}\n\t\tLayerElementMaterial: 0 {\n\t\t\tMappingInformationType: \"AllSame\"\n"
        "\t\t\tReferenceInformationType: \"IndexToDirect\"\n\t\t\tMaterials: *1 {\n\t\t\t\ta: 0\n"
        "\t\t\t}\n\t\t}\n\t\tLayer: 0 {\n\t\t\tLayerElement:  {\n"
        "\t\t\t\tType: \"LayerElementMaterial\"\n\t\t\t\tTypedIndex: 0\n\t\t\t}\n\t\t}\n\t}\n");
}

static void put_fbx_skin(FILE *out, const Art *art, double unit) {
    PUT("\tDeformer: %d, \"Deformer::\", \"Skin\" {\n\t\tVersion: 101\n\t}\n", SKIN);
    for (int end = 0; end < 2; end++) {
        Vec3 at =
            v3_scale(position_in_file(art->nodes, art->bones[end * (art->bone_count - 1)]), unit);
        PUT("\tDeformer: %d, \"SubDeformer::\", \"Cluster\" {\n\t\tIndexes: *4 {\n\t\t\ta: "
            "%s\n\t\t}\n"
            "\t\tWeights: *4 {\n\t\t\ta: 1,1,1,1\n\t\t}\n",
            CLUSTER + end, end ? "2,3,6,7" : "0,1,4,5");
        for (int sign = -1; sign <= 1; sign += 2) {
            PUT("\t\tTransform%s: *16 {\n\t\t\ta: 1,0,0,0,0,1,0,0,0,0,1,0,%g,%g,%g,1\n\t\t}\n",
                sign > 0 ? "Link" : "", sign * at.x, sign * at.y, sign * at.z);
        }
        PUT("\t}\n");
    }
}

static void connect(FILE *out, int child, int parent) {
    PUT("\tC: \"OO\",%d,%d\n", child, parent);
}

static void put_fbx(FILE *out, const Art *art, double unit) {
    PUT("; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n\tFBXHeaderVersion: 1003\n"
        "\tFBXVersion: 7400\n}\nGlobalSettings:  {\n\tVersion: 1000\n\tProperties70:  {\n"
        "\t\tP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",%g\n\t}\n}\nObjects:  {\n",
        100 / unit);
    for (int i = 0; i < art->count; i++) {
        put_fbx_node(out, &art->nodes[i], i, unit);
    }
    if (art->bone_count > 0) {
        put_fbx_skin(out, art, unit);
    }
    PUT("}\nConnections:  {\n");
    for (int i = 0; i < art->count; i++) {
        int parent = parent_of(art->nodes, i);
        connect(out, MODEL + i, parent < 0 ? 0 : MODEL + parent);
        if (has_mesh(&art->nodes[i])) {
            connect(out, GEOMETRY + i, MODEL + i);
            connect(out, MATERIAL + i, MODEL + i);
        }
        if (art->nodes[i].is_skinned) {
            connect(out, SKIN, GEOMETRY + i);
        }
    }
    for (int end = 0; art->bone_count > 0 && end < 2; end++) {
        connect(out, CLUSTER + end, SKIN);
        connect(out, MODEL + art->bones[end * (art->bone_count - 1)], CLUSTER + end);
    }
    PUT("}\n");
}

const char *write_art(ArtStyle style, const ArtNode *nodes) {
    Art art = {.nodes = nodes};
    for (; nodes[art.count].name; art.count++) {
        if (nodes[art.count].is_bone && art.bone_count < 16) {
            art.bones[art.bone_count++] = art.count;
        }
    }
    const char *path = scratch_file(style == ART_GLTF ? "art.gltf" : "art.fbx");
    FILE *out = fopen(path, "wb");
    assert_non_null(out);
    if (style == ART_GLTF) {
        write_gltf_buffer(&art);
        put_gltf(out, &art);
    } else {
        put_fbx(out, &art, style == ART_MAX ? 100 : 1);
    }
    assert_int_equal(fclose(out), 0);
    return path;
}
