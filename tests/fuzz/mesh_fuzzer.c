/* Arrays, through repair, hollowing, fracture and holes. The input is settings, then edits to a
 * soup of triangles on a coarse lattice, where faces meet, cross and coincide far more often than
 * by chance. */
#include "base/vector.h"
#include "fuzz/fuzz.h"
#include "support/rigids.h"
#include "support/solid_check.h"

#include <brisance/fracture.h>

enum { MOST_CORNERS = 3 * 120 };

typedef enum Treatment { PLAIN, ROUGH, HOLLOW, HOLED, TREATMENTS } Treatment;

typedef struct Soup {
    brz_vec3 corners[MOST_CORNERS + 36];
    uint32_t count;
} Soup;

static brz_vec3 take_point(Input *input) {
    float x = (float)(take_byte(input) % 8);
    float y = (float)(take_byte(input) % 8);
    return (brz_vec3){x, y, (float)(take_byte(input) % 8)};
}

static void add_triangle(Soup *soup, brz_vec3 a, brz_vec3 b, brz_vec3 c) {
    soup->corners[soup->count++] = a;
    soup->corners[soup->count++] = b;
    soup->corners[soup->count++] = c;
}

static void add_cuboid(Soup *soup, Input *input) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    brz_vec3 ends[2];
    ends[0] = take_point(input);
    ends[1] = take_point(input);
    for (int f = 0; f < 6; f++) {
        brz_vec3 p[4];
        for (int k = 0; k < 4; k++) {
            int bits = faces[f][k];
            p[k] = (brz_vec3){ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z};
        }
        add_triangle(soup, p[0], p[1], p[2]);
        add_triangle(soup, p[0], p[2], p[3]);
    }
}

static void move_vertex(Soup *soup, brz_vec3 from, brz_vec3 to) {
    for (uint32_t i = 0; i < soup->count; i++) {
        brz_vec3 *p = &soup->corners[i];
        *p = p->x == from.x && p->y == from.y && p->z == from.z ? to : *p;
    }
}

static void edit(Soup *soup, Input *input) {
    uint32_t kind = take_byte(input);
    if (kind % 8 == 0 || soup->count == 0) {
        add_cuboid(soup, input);
        return;
    }
    brz_vec3 *triangle = &soup->corners[3 * (take_byte(input) % (soup->count / 3))];
    brz_vec3 *corner = &triangle[kind / 8 % 3];
    brz_vec3 old = *corner;
    switch (kind % 8) {
    case 1:
        add_triangle(soup, triangle[(kind / 8 + 1) % 3], old, take_point(input));
        break;
    case 2:
        soup->count -= 3;
        memmove(triangle, &soup->corners[soup->count], 3 * sizeof *triangle);
        break;
    case 3:
        *corner = triangle[(kind / 8 + 1) % 3];
        triangle[(kind / 8 + 1) % 3] = old;
        break;
    case 4:
        move_vertex(soup, old, take_point(input));
        break;
    case 5:
        *corner = take_point(input);
        break;
    case 6:
        *corner = v3_narrow(v3_add_scaled(v3_widen(old), v3_widen(take_point(input)),
                                          ldexp(1, -4 - (int)(kind / 8 % 20))));
        break;
    default:
        take_bytes(input, corner, sizeof *corner);
    }
}

/* A refusal must be one that the manual promises, with a message. */
static bool succeeded(brz_world *world, brz_status status) {
    if (status != BRZ_ERROR_MESH && status != BRZ_ERROR_LIMIT) {
        assert_ok(world, status);
    }
    assert_true(status == BRZ_OK || *brz_world_error(world));
    return status == BRZ_OK;
}

static void assert_closed(brz_world *world, brz_mesh mesh) {
    brz_mesh_view view = view_of(world, mesh);
    for (uint32_t i = 0; i < view.index_count; i++) {
        assert_in_range(view.indices[i], 0, view.vertex_count - 1);
        assert_true(v3_is_finite(v3_widen(view.positions[view.indices[i]])));
        assert_near(v3_length(v3_widen(view.normals[view.indices[i]])), 1, 1e-3);
    }
    assert_int_equal(check_solid(&view).open_edges, 0);
}

/* At some of its corners. It moves, so that what is left is one mesh. */
static void hole_mesh(brz_world *world, brz_mesh mesh, const Soup *soup, uint64_t seed) {
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = mesh;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    def.material = brz_material_preset(world, (brz_preset)(BRZ_PRESET_CONCRETE + seed % 5));
    brz_rigid rigid;
    if (brz_rigid_create(world, &def, &rigid) != BRZ_OK) {
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        Vec3 corner = v3_widen(soup->corners[(seed + 7 * i) % soup->count]);
        (void)brz_rigid_demolish_region(world, rigid, corner, 0.3F);
    }
    for (uint32_t i = 0; i < brz_world_visual_count(world); i++) {
        brz_visual_state visual;
        assert_ok(world, brz_visual_get_state(world, brz_world_visual_at(world, i), &visual));
        assert_closed(world, visual.mesh);
    }
}

static void break_soup(brz_world *world, const Soup *soup, const brz_repair_def *repair,
                       const brz_fracture_def *fracture, Treatment treatment) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = soup->corners;
    def.vertex_count = soup->count;
    brz_mesh mesh;
    brz_mesh_report report;
    brz_pieces pieces;
    if (!succeeded(world, brz_mesh_create(world, &def, &mesh)) ||
        !succeeded(world, brz_mesh_repair(world, mesh, repair, &mesh))) {
        return;
    }
    assert_closed(world, mesh);
    assert_ok(world, brz_mesh_get_report(world, mesh, &report));
    assert_true(report.volume > 0 && v3_is_finite(report.centre));
    if (treatment == HOLED) {
        hole_mesh(world, mesh, soup, fracture->seed);
        return;
    }
    brz_mesh_view view = view_of(world, mesh);
    float thickness = (float)(v3_distance(v3_widen(view.low), v3_widen(view.high)) / 12);
    if (treatment == HOLLOW &&
        !succeeded(world, brz_mesh_hollow(world, mesh, thickness, BRZ_MATERIAL_KEEP, &mesh))) {
        return;
    }
    if (!succeeded(world, brz_mesh_fracture(world, mesh, fracture, &pieces))) {
        return;
    }
    brz_piece piece;
    for (uint32_t i = 0; brz_pieces_get_piece(world, pieces, i, &piece) == BRZ_OK; i++) {
        assert_closed(world, piece.mesh);
        assert_true(piece.volume > 0 && v3_is_finite(piece.centre));
        assert_true(piece.hull_count > 0 || !fracture->colliders);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Input input = {data, size};
    brz_repair_def repair = brz_repair_def_default();
    uint32_t choice = take_byte(&input);
    Treatment treatment = (Treatment)(choice / 3 % TREATMENTS);
    repair.open_shells = (brz_open_shells)(choice % 3);
    brz_fracture_def fracture = brz_fracture_def_default();
    fracture.pattern = (brz_pattern)(take_byte(&input) % BRZ_PATTERN_POINTS);
    fracture.amount = 1 + take_byte(&input) % 8;
    uint32_t flags = take_byte(&input);
    fracture.decompose = flags & 1;
    fracture.remove_collinear = flags >> 1 & 1;
    fracture.colliders = flags >> 2 & 1;
    fracture.seed = flags >> 3;
    if (treatment == ROUGH) {
        fracture.roughness = fracture.chips = 1;
        fracture.crumb_share = 0.05F;
    }
    Soup soup = {.count = 0};
    while (input.size > 0 && soup.count < MOST_CORNERS) {
        edit(&soup, &input);
    }
    brz_world *world = treatment == HOLED ? new_bullet_world(NULL) : new_bare_world(NULL);
    break_soup(world, &soup, &repair, &fracture, treatment);
    brz_world_destroy(world);
    return 0;
}
