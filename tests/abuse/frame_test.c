/* Random calls on a world that has batches, a small budget and a renderer that follows changes. */
#include "abuse/player.h"
#include "stage/drawing.h"
#include "support/drawn.h"
#include "world/world.h"

#include <inttypes.h>

/* Each visual is drawn once, and a batch has each of its members where that is. */
static void validate_batches(Stage *stage) {
    uint32_t shown = 0;
    for (uint32_t i = 0; i < brz_count_drawn(stage); i++) {
        const VisualBatch *batch = (const VisualBatch *)brz_drawn_at(stage, i);
        shown += batch->visual.slot == NO_INDEX ? batch->members.count : 1;
        for (uint32_t k = 0; batch->visual.slot == NO_INDEX && k < batch->members.count; k++) {
            const Visual *member = batch->members.items[k].visual;
            assert_ptr_equal(batch_of(stage, member), batch);
            assert_true(!batch->visual.body || batch->visual.body == member->body);
            Vec3 middle = v3_mul(box_centre(member->mesh->bounds), v3_widen(member->scale));
            Vec3 local = pose_unapply(brz_pose_of_visual(stage, &batch->visual),
                                      pose_apply(brz_pose_of_visual(stage, member), middle));
            if (batch->kind->needs_stillness) {
                Box bounds =
                    box_expand(batch->visual.mesh->bounds, diagonal_of(member->mesh->bounds));
                assert_true(box_holds(bounds, (Box){local, local}));
            }
        }
    }
    assert_int_equal(shown, stage->visuals.count);
}

static void play(uint64_t seed) {
    Player player;
    assert_true(start_playing(&player, seed, NULL));
    brz_world *world = player.world;
    player.batches = true;
    brz_budget_def budget = brz_budget_def_default();
    budget.work = (uint32_t)(seed % 3 * 200);
    brz_reports_def reports = brz_reports_def_default();
    reports.changed_boxes = reports.impacts = reports.rest = reports.strain = 1;
    assert_ok(world, brz_world_set_budget(world, &budget));
    assert_ok(world, brz_world_set_reports(world, &reports));
    assert_ok(world, brz_world_batch_heaps(world, true));
    Mirror mirror = {0};
    for (int turn = 1; turn <= 240; turn++) {
        (turn % 4 == 0 ? advance : turn % 4 == 1 ? move_structures : make_any_move)(&player);
        validate_world(world);
        (void)update_mirror(world, &mirror);
        validate_batches(&world->stage);
    }
    free_mirror(&mirror);
    stop_playing(&player);
}

static void what_is_drawn_stays_true(void **state) {
    (void)state;
    uint64_t first = number_from_environment("BRZ_TEST_FIRST_SEED", 0);
    for (uint64_t seed = first; seed < first + number_from_environment("BRZ_TEST_SEEDS", 12);
         seed++) {
        print_message("seed %" PRIu64 "\n", seed);
        play(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_drawn_stays_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
