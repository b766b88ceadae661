#include "stage/gate.h"
#include "support/check.h"

typedef struct Office {
    Stage stage; /* first, so that the recorder finds the rest */
    uint32_t applied, recorded, gaps;
    brz_status outcome;
} Office;

static void record(Stage *stage, const Command *command) {
    ((Office *)stage)->recorded += command != NULL;
    ((Office *)stage)->gaps += command == NULL;
}

static brz_status apply(void *subject, Command *command) {
    (void)command;
    ((Office *)subject)->applied++;
    return ((Office *)subject)->outcome;
}

static brz_status issue(Office *office, CommandKind kind) {
    return brz_issue_command(&office->stage, (Command){.kind = kind}, apply, office);
}

static brz_status activate(void *office) {
    return issue(office, COMMAND_ACTIVATION);
}

static brz_status activate_in_turn(void *office, Command *command) {
    (void)command;
    return activate(office);
}

static void an_authority_records_a_command_but_not_what_follows_from_it(void **state) {
    (void)state;
    Office office = {.stage.gate.record = record};
    Command settling = {.kind = COMMAND_SETTLING};
    assert_int_equal(brz_issue_command(&office.stage, settling, activate_in_turn, &office), BRZ_OK);
    assert_int_equal(office.applied, 1);
    assert_int_equal(office.recorded, 1);
}

static void a_follower_decides_nothing_but_obeys(void **state) {
    (void)state;
    Office office = {.stage.gate.is_follower = true};
    assert_int_equal(activate(&office), NOT_OURS_TO_DECIDE);
    assert_int_equal(office.applied, 0);
    assert_int_equal(brz_obey(&office.stage, activate, &office), BRZ_OK);
    assert_int_equal(issue(&office, COMMAND_DESTRUCTION), BRZ_OK);
    assert_int_equal(office.applied, 2);
}

static void only_a_command_that_may_be_half_done_leaves_a_gap(void **state) {
    (void)state;
    Office office = {.stage.gate.record = record, .outcome = BRZ_ERROR_MEMORY};
    assert_int_equal(activate(&office), BRZ_ERROR_MEMORY);
    assert_int_equal(office.gaps, 0);
    assert_int_equal(issue(&office, COMMAND_RIGID_RESET), BRZ_ERROR_MEMORY);
    assert_int_equal(office.gaps, 1);
    assert_int_equal(office.recorded, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_authority_records_a_command_but_not_what_follows_from_it),
        cmocka_unit_test(a_follower_decides_nothing_but_obeys),
        cmocka_unit_test(only_a_command_that_may_be_half_done_leaves_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
