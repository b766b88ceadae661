/* What the tests of props share. Every test runs once for each style of file. */
#ifndef BRZ_TESTS_PROP_PROPS_H
#define BRZ_TESTS_PROP_PROPS_H

#include "base/context.h"
#include "support/art.h"
#include "support/bullet.h"

#include <brisance/brisance.h>
#include <brisance/io.h>
#include <brisance/prop.h>

#include <string.h>

/* The world has no gravity and no floor until a test asks for them. */
#define PROP_TEST(test) cmocka_unit_test_setup_teardown(test, start_world, end_world)

int start_world(void **state);
int end_world(void **state);
int run_in_every_style(const struct CMUnitTest *tests, size_t count);
void add_ground(brz_world *world);

/* A cube of 1 m and 80 kg that stands on the origin. Its lowest quarter remains, the next is the
 * entity "remain_01", and its top half is the particles "left" and "right". */
extern const ArtNode crate[];

brz_model model_of(brz_world *world, const ArtNode *nodes);
brz_prop_def def_of(brz_world *world, const ArtNode *nodes);
brz_prop new_prop(brz_world *world, const brz_prop_def *def);
brz_prop new_dead_prop(brz_world *world, const brz_prop_def *def);

brz_prop_state prop_state(brz_world *world, brz_prop prop);
brz_prop_piece piece_at(brz_world *world, brz_prop prop, uint32_t index);
brz_prop_piece piece_named(brz_world *world, brz_prop prop, const char *name);
brz_body_state piece_body(brz_world *world, brz_prop prop, const char *name);
brz_visual_state visual_state(brz_world *world, brz_visual visual);
/* Of its mesh as it is drawn. */
Box visual_bounds(brz_world *world, brz_visual visual);
Vec3 momentum_of_pieces(brz_world *world, brz_prop prop);

/* Drops events up to the next of this kind, which is valid until the next poll. Null at the end. */
const brz_event *next_event(brz_world *world, brz_event_kind kind);
uint32_t count_events(brz_world *world, brz_event_kind kind);

#endif
