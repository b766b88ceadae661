#include "support/shapes.h"

#include "base/random.h"

#include <brisance/world.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void insist(const brz_world *world, brz_status status) {
    if (status != BRZ_OK) {
        (void)fprintf(stderr, "cannot make a test shape: %s\n", brz_world_error(world));
        abort();
    }
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

static brz_mesh create(brz_world *world, const brz_mesh_def *def) {
    brz_mesh mesh = {0};
    insist(world, brz_mesh_create(world, def, &mesh));
    return mesh;
}

brz_mesh shape_from_arrays(brz_world *world, const brz_vec3 *points, uint32_t point_count,
                           const uint32_t *indices, uint32_t index_count) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = points;
    def.vertex_count = point_count;
    def.indices = indices;
    def.index_count = index_count;
    return create(world, &def);
}

brz_mesh shape_box(brz_world *world, float half_x, float half_y, float half_z) {
    brz_mesh mesh = {0};
    insist(world, brz_mesh_create_box(world, (brz_vec3){half_x, half_y, half_z}, 0, &mesh));
    return mesh;
}

/* The six corners of the two triangles on side 0 to 5 (-x, +x, -y, ...) of a box. */
static void write_side(brz_vec3 *corners, brz_vec3 low, brz_vec3 high, int side) {
    static const uint8_t quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const uint8_t order[6] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++) {
        int bits = quads[side][order[i]];
        corners[i] = (brz_vec3){bits & 1 ? high.x : low.x, bits & 2 ? high.y : low.y,
                                bits & 4 ? high.z : low.z};
    }
}

brz_mesh shape_boxes(brz_world *world, const brz_vec3 *lows, const brz_vec3 *highs,
                     uint32_t count) {
    brz_vec3 *corners = zeroed(36 * count, sizeof *corners);
    uint32_t *materials = zeroed(12 * count, sizeof *materials);
    for (uint32_t i = 0; i < 6 * count; i++) {
        write_side(&corners[6 * i], lows[i / 6], highs[i / 6], (int)(i % 6));
        materials[2 * i] = materials[2 * i + 1] = i / 6;
    }
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = corners;
    def.vertex_count = 36 * count;
    def.materials = materials;
    brz_mesh mesh = create(world, &def);
    free(corners);
    free(materials);
    return mesh;
}

brz_mesh shape_hollow_box(brz_world *world, float outer, float inner) {
    brz_vec3 corners[72];
    for (int side = 0; side < 6; side++) {
        write_side(&corners[6 * side], (brz_vec3){-outer, -outer, -outer},
                   (brz_vec3){outer, outer, outer}, side);
        /* Low and high change places, which turns the box inside out. */
        write_side(&corners[36 + 6 * side], (brz_vec3){inner, inner, inner},
                   (brz_vec3){-inner, -inner, -inner}, side);
    }
    return shape_from_arrays(world, corners, 72, NULL, 0);
}

brz_mesh shape_voxels(brz_world *world, const char *cells, uint32_t size_x, uint32_t size_y,
                      uint32_t size_z, float side) {
    uint32_t sizes[3] = {size_x, size_y, size_z};
    uint32_t strides[3] = {1, size_x, size_x * size_y};
    uint32_t total = size_x * size_y * size_z;
    brz_vec3 *corners = zeroed(36 * total, sizeof *corners);
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < total; cell++) {
        uint32_t at[3] = {cell % size_x, cell / size_x % size_y, cell / strides[2]};
        Vec3 low = v3(at[0], at[1], at[2]);
        for (int face = 0; face < 6 && cells[cell] == '#'; face++) {
            int axis = face / 2;
            bool hidden = face % 2
                              ? at[axis] + 1 < sizes[axis] && cells[cell + strides[axis]] == '#'
                              : at[axis] > 0 && cells[cell - strides[axis]] == '#';
            if (!hidden) {
                write_side(&corners[count], v3_narrow(v3_scale(low, side)),
                           v3_narrow(v3_scale(v3_add(low, v3(1, 1, 1)), side)), face);
                count += 6;
            }
        }
    }
    brz_mesh mesh = shape_from_arrays(world, corners, count, NULL, 0);
    free(corners);
    return mesh;
}

brz_mesh shape_ladder(brz_world *world, uint32_t rungs) {
    uint32_t rows = 2 * rungs + 1;
    char *cells = zeroed(rows, 5);
    for (uint32_t i = 0; i < 5 * rows; i++) {
        cells[i] = (i / 5 % 2 ? "#####" : "#...#")[i % 5];
    }
    brz_mesh mesh = shape_voxels(world, cells, 5, rows, 1, 0.1F);
    free(cells);
    return mesh;
}

/* sin(2 pi turns) by its series, which gives the same bits with every C library. */
static double sine_of_turns(double turns) {
    double near = turns - floor(turns + 0.5);
    near = near > 0.25 ? 0.5 - near : near < -0.25 ? -0.5 - near : near;
    double angle = 2 * PI * near;
    double sum = 1;
    for (int n = 21; n > 1; n -= 2) {
        sum = 1 - sum * angle * angle / (n * (n - 1));
    }
    return angle * sum;
}

static double cosine_of_turns(double turns) {
    return sine_of_turns(turns + 0.25);
}

typedef struct GridVertex {
    brz_vec3 position, normal; /* a zero normal is worked out by the library */
    float uv[2];
} GridVertex;

typedef void Surface(const void *data, double u, double v, GridVertex *vertex);

static bool same_place(const GridVertex *a, const GridVertex *b) {
    return v3_distance(v3_widen(a->position), v3_widen(b->position)) == 0;
}

/* Samples a surface for u and v from 0 to 1, leaving out triangles that collapse at a pole. */
static brz_mesh sample(brz_world *world, Surface *surface, const void *data, uint32_t columns,
                       uint32_t rows) {
    uint32_t width = columns + 1;
    GridVertex *vertices = zeroed(width * (rows + 1), sizeof *vertices);
    uint32_t *indices = zeroed(6 * columns * rows, sizeof *indices);
    brz_mesh_def def = brz_mesh_def_default();
    for (uint32_t i = 0; i < width * (rows + 1); i++) {
        uint32_t row = i / width;
        double u = (double)(i % width) / columns;
        double v = (double)row / rows;
        surface(data, u, v, &vertices[i]);
        vertices[i].uv[0] = (float)u;
        vertices[i].uv[1] = (float)v;
        uint32_t quad[2][3] = {{i - width - 1, i - width, i}, {i, i - 1, i - width - 1}};
        for (int half = 0; half < 2 && i % width > 0 && row > 0; half++) {
            if (!same_place(&vertices[quad[half][0]], &vertices[quad[half][1]])) {
                memcpy(&indices[def.index_count], quad[half], sizeof quad[half]);
                def.index_count += 3;
            }
        }
    }
    def.positions = &vertices->position;
    def.normals = &vertices->normal;
    def.uvs = vertices->uv;
    def.position_stride = def.normal_stride = def.uv_stride = sizeof *vertices;
    def.vertex_count = width * (rows + 1);
    def.indices = indices;
    brz_mesh mesh = create(world, &def);
    free(vertices);
    free(indices);
    return mesh;
}

static Vec3 turned(double u, double radius, double height) {
    return v3(radius * sine_of_turns(u), height, radius * cosine_of_turns(u));
}

static void torus_surface(const void *data, double u, double v, GridVertex *vertex) {
    const double *radii = data;
    Vec3 normal = turned(u, cosine_of_turns(v), sine_of_turns(v));
    vertex->position = v3_narrow(v3_add_scaled(turned(u, radii[0], 0), normal, radii[1]));
    vertex->normal = v3_narrow(normal);
}

brz_mesh shape_torus(brz_world *world, float radius, float tube_radius, uint32_t rings,
                     uint32_t sides) {
    double radii[2] = {radius, tube_radius};
    return sample(world, torus_surface, radii, rings, sides);
}

enum { WAVES = 5 };

typedef struct Blob {
    double radius;
    Vec3 directions[WAVES];
    double phases[WAVES];
} Blob;

static void blob_surface(const void *data, double u, double v, GridVertex *vertex) {
    const Blob *blob = data;
    Vec3 direction = turned(u, sine_of_turns(v / 2), -cosine_of_turns(v / 2));
    double share = 1;
    for (int i = 0; i < WAVES; i++) {
        double turns = (0.5 + 0.2 * i) * v3_dot(direction, blob->directions[i]) + blob->phases[i];
        share += (0.15 - 0.03 * i) * sine_of_turns(turns);
    }
    vertex->position = v3_narrow(v3_scale(direction, blob->radius * share));
}

brz_mesh shape_blob(brz_world *world, float radius, uint32_t triangles, uint64_t seed) {
    Random random = random_from(seed);
    Blob blob = {.radius = radius};
    for (int i = 0; i < WAVES; i++) {
        blob.directions[i] = random_direction(&random);
        blob.phases[i] = random_unit(&random);
    }
    uint32_t rows = (uint32_t)larger(3, sqrt(triangles / 4.0) + 1);
    return sample(world, blob_surface, &blob, 2 * rows, rows);
}

static void cup_surface(const void *data, double u, double v, GridVertex *vertex) {
    const double *point = (const double *)data + 2 * lround(5 * v);
    vertex->position = v3_narrow(turned(u, point[0], point[1]));
}

brz_mesh shape_cup(brz_world *world, float radius, float height, float wall) {
    double inner = radius - wall;
    double outline[] = {0, 0, radius, 0, radius, height, inner, height, inner, wall, 0, wall};
    return sample(world, cup_surface, outline, 32, 5);
}
