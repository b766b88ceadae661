/* Pictures of a world with physics: the overlays, and that taking them changes nothing. */
#include "render/pixels.h"

#include <brisance/brisance.h>
#include <brisance/bullet.h>

static Picture picture, plain;

static void advance(Studio *studio, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(studio->world, brz_bullet_step(studio->world, STEP_TIME));
        for (const brz_event *event; (event = brz_world_poll_event(studio->world));) {
            if (studio->film) {
                brz_film_note_event(studio->film, event);
            }
        }
        if (studio->film) {
            assert_int_equal(brz_film_note_step(studio->film, &studio->error), BRZ_OK);
        }
    }
}

static void add_solid_floor(Studio *studio) {
    give_physics(studio);
    brz_rigid_def def = rigid_box(studio, v3(0, -1, 0), v3(400, 2, 400), WHITE);
    def.simulation = BRZ_SIMULATION_STATIC;
    assert_ok(studio->world, brz_rigid_create(studio->world, &def, &(brz_rigid){0}));
    /* The plane z = 0 has 32 pixels a metre, and the ground there is on row 96. */
    set_flag(studio, "--camera", "0,1,2,0,1,0,90");
}

/* The bounds of the pixels that an overlay changes, as x and y. */
static Box find_overlay(Studio *studio, const char *name) {
    studio->plan.options.overlays = 0;
    take_portrait(studio, &plain);
    set_flag(studio, "--overlay", name);
    take_portrait(studio, &picture);
    Box bounds = box_empty();
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            if (v3_distance(color_at(&picture, x, y), color_at(&plain, x, y)) > 30) {
                bounds = box_include(bounds, v3(x, y, 0));
            }
        }
    }
    return bounds;
}

static void colliders_outline_a_box_and_contacts_mark_its_foot(void **state) {
    Studio *studio = *state;
    add_solid_floor(studio);
    brz_rigid_def def = rigid_box(studio, v3(0, 1, -0.5), v3(2, 2, 1), BLUE);
    assert_ok(studio->world, brz_rigid_create(studio->world, &def, &(brz_rigid){0}));
    advance(studio, 20);
    Box edges = find_overlay(studio, "colliders");
    assert_near(edges.low.y, 32, 2);
    assert_near(edges.high.y, 96, 2);
    Box contacts = find_overlay(studio, "contacts");
    uint32_t count = 0;
    assert_ok(studio->world, brz_bullet_find_contacts(studio->world, (brz_body){0}, &count));
    Box wanted = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        brz_bullet_contact contact;
        assert_ok(studio->world, brz_bullet_get_contact(studio->world, i, &contact));
        double pixels = 64 / (2 - contact.point.z);
        wanted = box_include(wanted, v3(64 + pixels * contact.point.x, 64 + pixels, 0));
    }
    assert_near_vector(contacts.low, wanted.low, 3);
    assert_near_vector(contacts.high, wanted.high, 3);
}

static void bonds_anchors_and_load_show_through_a_column(void **state) {
    Studio *studio = *state;
    add_solid_floor(studio);
    brz_structure_def def = brz_structure_def_default();
    def.use_stress = true;
    brz_structure column;
    assert_ok(studio->world, brz_structure_create(studio->world, &def, &column));
    for (int i = 0; i < 4; i++) {
        brz_rigid_def block = rigid_box(studio, v3(0, 0.25 + 0.5 * i, 0), v3(0.5, 0.5, 0.1), WHITE);
        block.simulation = BRZ_SIMULATION_INACTIVE;
        block.activate_by_connectivity = true;
        brz_rigid shard;
        assert_ok(studio->world, brz_rigid_create(studio->world, &block, &shard));
        assert_ok(studio->world, brz_structure_add(studio->world, column, shard, NULL));
    }
    brz_zone_def foot = brz_zone_def_default();
    foot.half_extents.y = 0.1F;
    assert_ok(studio->world, brz_structure_add_zone(studio->world, column, &foot));
    advance(studio, 10);
    static const char *const through_centres[] = {"bonds", "load"};
    for (size_t i = 0; i < COUNT_OF(through_centres); i++) {
        Box line = find_overlay(studio, through_centres[i]);
        assert_near_vector(line.low, v3(64, 40, 0), 2.5);
        assert_near_vector(line.high, v3(64, 88, 0), 2.5);
    }
    Box anchor = find_overlay(studio, "anchors");
    assert_near_vector(anchor.low, v3(56, 80, 0), 2.5);
    assert_near_vector(anchor.high, v3(72, 96, 0), 2.5);
}

/* Drops a box that breaks, and lists where everything ends up. */
static uint32_t drop(Studio *studio, bool is_filmed, brz_pose *poses, uint32_t capacity) {
    add_solid_floor(studio);
    brz_rigid_def def = rigid_box(studio, v3(0, 1, 0), v3(1, 1, 1), RED);
    def.demolition = BRZ_DEMOLITION_RUNTIME;
    def.velocity.y = -15;
    assert_ok(studio->world, brz_rigid_create(studio->world, &def, &(brz_rigid){0}));
    if (is_filmed) {
        studio->plan.wants_sheet = studio->plan.wants_animation = true;
        studio->plan.end_time = 1;
        set_flag(studio, "--moments", "64");
        set_flag(studio, "--overlay", "colliders,contacts,bonds,anchors,load");
        start_film(studio);
    }
    advance(studio, 60);
    uint32_t count = brz_world_visual_count(studio->world);
    assert_between(count, 10, capacity);
    for (uint32_t i = 0; i < count; i++) {
        brz_visual_state visual;
        assert_ok(
            studio->world,
            brz_visual_get_state(studio->world, brz_world_visual_at(studio->world, i), &visual));
        poses[i] = visual.pose;
    }
    return count;
}

static void filming_leaves_every_bit_of_the_run_as_it_was(void **state) {
    brz_pose unfilmed[64];
    brz_pose filmed[64];
    uint32_t count = drop(*state, false, unfilmed, COUNT_OF(unfilmed));
    assert_int_equal(drop(*state, true, filmed, COUNT_OF(filmed)), count);
    assert_memory_equal(filmed, unfilmed, count * sizeof(brz_pose));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(colliders_outline_a_box_and_contacts_mark_its_foot),
        studio_test(bonds_anchors_and_load_show_through_a_column),
        studio_test(filming_leaves_every_bit_of_the_run_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
