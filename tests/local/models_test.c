/* Hundreds of random hits on real models. */
#include "local/walls.h"

#include "base/random.h"
#include "rigid/local/internal.h"
#include "world/world.h"

#ifdef HAS_IO
#include <brisance/io.h>
#endif

#include <dirent.h>
#include <stdio.h>
#include <string.h>

enum { HITS = 200, RAYS = 150 };
#define SIZE 3.0 /* m */

typedef struct Trial {
    brz_world *world;
    brz_rigid rigid;
    const char *name;
    Box bounds;
    Random random;
    double crumbs;
} Trial;

static void require_of(const Trial *trial, bool holds, const char *what) {
    if (!holds) {
        fail_msg("%s: %s", trial->name, what);
    }
}

#define REQUIRE_OF(trial, condition) require_of(trial, condition, #condition)

/* Checks what has come out, and takes it away so that it shields nothing. */
static void clear_pieces(Trial *trial) {
    brz_world *world = trial->world;
    for (uint32_t i = brz_world_rigid_count(world); i-- > 0;) {
        brz_rigid piece = brz_world_rigid_at(world, i);
        if (piece.bits == trial->rigid.bits || rigid_state(world, piece).phase != BRZ_RIGID_WHOLE) {
            continue;
        }
        brz_visual_state visual;
        assert_ok(world, brz_visual_get_state(world, rigid_state(world, piece).visual, &visual));
        brz_mesh_view view = view_of(world, visual.mesh);
        SolidCheck check = check_solid(&view);
        REQUIRE_OF(trial, check.open_edges == 0 && check.volume > 0);
        trial->crumbs += rigid_state(world, piece).volume;
        assert_ok(world, brz_rigid_destroy(world, piece));
    }
    trial->crumbs += drain_crumbs(world);
}

/* High enough that its foot lasts. */
static void hit_at_random(Trial *trial, int number) {
    Vec3 aim = random_in_box(&trial->random, trial->bounds), way = random_direction(&trial->random);
    aim.y = trial->bounds.high.y * random_between(&trial->random, 0.25, 1);
    way = v3_normalize(v3(way.x, -0.2 * fabs(way.y), way.z));
    if (number % 25 == 24) {
        blow_up(trial->world, aim, 0.3);
    } else {
        brz_gun_def def = brz_gun_def_default();
        def.radius = (float)random_between(&trial->random, 0.02, 0.08);
        fire_at(trial->world, &def, v3_add_scaled(aim, way, -2 * SIZE), way);
    }
}

static double distance_to_triangle(Vec3 point, const Vec3 *corners) {
    Vec3 normal =
        v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    double least = INFINITY;
    bool is_over = v3_length(normal) > 0;
    for (int k = 0; k < 3; k++) {
        Vec3 side = v3_sub(corners[(k + 1) % 3], corners[k]), arm = v3_sub(point, corners[k]);
        double share = clamp(v3_dot(arm, side) / larger(v3_dot(side, side), 1e-30), 0, 1);
        least = smaller(least, v3_distance(arm, v3_scale(side, share)));
        is_over &= v3_dot(v3_cross(side, arm), normal) >= 0;
    }
    return is_over ? fabs(v3_dot(v3_sub(point, corners[0]), normal)) : least;
}

static bool is_near_mesh(const brz_mesh_view *view, Vec3 point, double reach) {
    for (uint32_t i = 0; i < view->index_count; i += 3) {
        Vec3 corners[3];
        Box bounds = box_empty();
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = v3_widen(view->positions[view->indices[i + k]]);
            bounds = box_include(bounds, corners[k]);
        }
        if (v3_distance(point, box_nearest(bounds, point)) < reach &&
            distance_to_triangle(point, corners) < reach) {
            return true;
        }
    }
    return false;
}

/* A ray stops near what is drawn, and one at a drawn face gets no further than near it. */
static void compare_colliders(Trial *trial, const brz_mesh_view *view) {
    const double tolerance = 0.03;
    const Rigid *rigid = brz_resolve_rigid(&trial->world->stage, trial->rigid, "rigid");
    int strays = 0;
    Vec3 origin = rigid_state(trial->world, trial->rigid).pose.position;
    for (int i = 0; i < RAYS; i++) {
        Vec3 way = random_direction(&trial->random);
        way.y = -fabs(way.y);
        uint32_t first = 3 * random_below(&trial->random, view->index_count / 3);
        Vec3 aim = origin;
        for (uint32_t k = 0; k < 3; k++) {
            aim = v3_add_scaled(aim, v3_widen(view->positions[view->indices[first + k]]), 1.0 / 3);
        }
        brz_bullet_ray_hit hit;
        assert_ok(trial->world,
                  brz_bullet_cast_ray(trial->world, v3_add_scaled(aim, way, -2 * SIZE),
                                      v3_add_scaled(aim, way, 0.1), 0, &hit));
        Vec3 beyond = v3_sub(v3_add_scaled(aim, way, 0.05), origin);
        if (hit.body.bits == 0) {
            REQUIRE_OF(trial,
                       is_near_mesh(view, beyond, tolerance) || winding_number(view, beyond) <= 0);
        } else if (hit.point.y > RAY_ERROR &&
                   !is_near_mesh(view, v3_sub(hit.point, origin), tolerance)) {
            /* Bullet's search gives up on about one ray in a thousand, and reports where it had got
             * to. */
            REQUIRE_OF(trial, !brz_is_left_near(rigid, hit.point, RAY_ERROR) && ++strays <= 2);
        }
    }
}

/* By the chunks themselves, with a plain flood from those that are on the ground. */
static brz_status check_support(Arena *arena, void *data) {
    Trial *trial = data;
    const Rigid *rigid = brz_resolve_rigid(&trial->world->stage, trial->rigid, "rigid");
    const Carving *carving = &local_of(rigid)->carving;
    bool *is_held = SCRATCH_ZEROED(arena, bool, carving->chunks.count);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t slot = 0; slot < carving->chunks.count; slot++) {
            const Chunk *chunk = carving->chunks.items[slot];
            if (chunk && !is_held[slot] && pass == 0 &&
                chunk->bounds.low.y + rigid->home.position.y < TOUCHING) {
                (void)brz_list_part(arena, carving, slot, is_held);
            }
            REQUIRE_OF(trial, pass == 0 || !chunk || is_held[slot]);
        }
    }
    return BRZ_OK;
}

static void try_mesh(brz_world *world, brz_mesh mesh, const char *name) {
    brz_mesh_view view = view_of(world, mesh);
    Box bounds = {v3_widen(view.low), v3_widen(view.high)};
    Vec3 extent = box_extent(bounds);
    double scale = SIZE / larger(extent.x, larger(extent.y, extent.z));
    brz_rigid_def def = brz_rigid_def_default();
    def.mesh = mesh;
    def.scale = v3_narrow(v3(scale, scale, scale));
    def.pose.position =
        v3_scale(v3(box_centre(bounds).x, bounds.low.y, box_centre(bounds).z), -scale);
    def.simulation = BRZ_SIMULATION_STATIC;
    def.demolition = BRZ_DEMOLITION_LOCAL;
    Trial trial = {world,
                   new_rigid(world, &def),
                   name,
                   {v3_scale(v3(extent.x, 0, extent.z), -scale / 2),
                    v3_mul(extent, v3(scale / 2, scale, scale / 2))},
                   random_from(view.index_count),
                   0};
    double whole = rigid_state(world, trial.rigid).volume;
    for (int i = 0; i < HITS; i++) {
        hit_at_random(&trial, i);
        clear_pieces(&trial);
    }
    REQUIRE_OF(&trial, trial.crumbs > 0);
    REQUIRE_OF(&trial, fabs((volume_in(world) + trial.crumbs) / whole - 1) < 1e-4);
    if (rigid_state(world, trial.rigid).phase == BRZ_RIGID_WHOLE) {
        brz_mesh rest = drawing_of(world, trial.rigid);
        view = view_of(world, rest);
        REQUIRE_OF(&trial, check_solid(&view).open_edges == 0);
        compare_colliders(&trial, &view);
        assert_ok(world, brz_arena_run(&world->context.scratch, check_support, &trial));
    }
    brz_world_destroy(world);
}

static void made_shapes_stay_sound(void **state) {
    (void)state;
    brz_world *world = new_level();
    try_mesh(world, shape_cup(world, 0.5F, 1, 0.03F), "cup");
    world = new_level();
    try_mesh(world, shape_hollow_box(world, 1, 0.9F), "hollow box");
}

static void real_models_stay_sound(void **state) {
    (void)state;
#ifdef HAS_IO
    DIR *folder = opendir(test_model("single"));
    assert_non_null(folder);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && strlen(dot) == 4 && strstr(".obj.ply.stl.glb.fbx", dot)) {
            char name[300];
            (void)snprintf(name, sizeof name, "single/%s", entry->d_name);
            brz_world *world = new_level();
            brz_model model;
            brz_mesh mesh;
            assert_ok(world, brz_model_import(world, test_model(name), NULL, &model));
            assert_ok(world, brz_model_merge(world, model, BRZ_NODE_NONE, &mesh));
            try_mesh(world, mesh, name);
            count++;
        }
    }
    closedir(folder);
    assert_true(count > 0);
#else
    skip();
#endif
}

static void a_shell_that_passes_through_itself_takes_bounded_memory(void **state) {
    (void)state;
    Ledger ledger = {0};
    brz_world_def world_def = world_def_with_ledger(&ledger);
    brz_world *world = new_bullet_world(&world_def);
    brz_mesh_view box = view_of(world, shape_box(world, 20, 20, 20));
    brz_vec3 corners[36];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        brz_vec3 corner = box.positions[box.indices[i]];
        corners[i] = corner.x > 0 && corner.y > 0 && corner.z > 0 ? (brz_vec3){-60, -5, 7} : corner;
    }
    brz_mesh_def mesh = brz_mesh_def_default();
    mesh.positions = corners;
    mesh.vertex_count = COUNT_OF(corners);
    brz_rigid_def def = wall_def(world, v3(0, 0, 0), v3(1, 1, 1), BRZ_PRESET_CONCRETE);
    assert_ok(world, brz_mesh_create(world, &mesh, &def.mesh));
    assert_ok(world, brz_rigid_prepare(world, new_rigid(world, &def)));
    assert_in_range(ledger.peak_bytes >> 20, 0, 300);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(made_shapes_stay_sound),
        cmocka_unit_test(real_models_stay_sound),
        cmocka_unit_test(a_shell_that_passes_through_itself_takes_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
