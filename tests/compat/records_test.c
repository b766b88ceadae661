/* Records and poses that earlier releases wrote, with GCC and float Bullet. Whatever builds this
 * test must make the same pieces and dents from them, bit for bit. */
#include "support/art.h"
#include "support/tape.h"
#include "support/yard.h"

/* From `replica_peer lead yard`. */
static void records_of_version_1_give_the_same_ruin(void **state) {
    (void)state;
    FILE *tape = fopen(COMPAT_FOLDER "/formats/records-1.tape", "rb");
    assert_non_null(tape);
    follow_yard(tape, new_bullet_world(NULL));
    assert_int_equal(fclose(tape), 0);
}

/* Assembled from the tables of docs/replication.md, with none of the library's code. */
static void poses_of_version_1_move_a_body(void **state) {
    (void)state;
    brz_world *world = new_weightless_world();
    brz_rigid_def def = cube_def(world, v3(0, 0, 0));
    def.key = 7;
    brz_rigid cube = new_rigid(world, &def);
    give_role(world, BRZ_ROLE_FOLLOWER);
    size_t size = 0;
    const char *packet = read_whole_file(COMPAT_FOLDER "/formats/poses-1.bin", &size);
    assert_ok(world, brz_world_apply_poses(world, packet, size));
    brz_rigid_state now = rigid_state(world, cube);
    assert_near_vector(now.pose.position, v3(10.5, 19, 30.25), 1e-5);
    assert_near_vector(quat_rotate(pose_widen(now.pose).rotation, v3(1, 0, 0)), v3(0, 0, -1), 1e-4);
    assert_near_vector(now.velocity, v3(1, -2, 3), 0.014);
    assert_near_vector(now.angular_velocity, v3(-4, 5, 6), 0.007);
    brz_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_of_version_1_give_the_same_ruin),
        cmocka_unit_test(poses_of_version_1_move_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
