/* What the tests of models and files share. Each test starts and ends a world with no physics. */
#ifndef BRZ_TESTS_IO_MODELS_H
#define BRZ_TESTS_IO_MODELS_H

#include "base/context.h"
#include "base/vector.h"
#include "support/art.h"
#include "support/check.h"
#include "support/shapes.h"
#include "support/solid_check.h"

#include <brisance/io.h>

#include <stdio.h>
#include <string.h>

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, start_world, end_world)

int start_world(void **state);
int end_world(void **state);

brz_model imported(brz_world *world, const char *path);
brz_model_state state_of(brz_world *world, brz_model model);
uint32_t index_of(brz_world *world, brz_model model, const char *name);
brz_model_node node_named(brz_world *world, brz_model model, const char *name);
/* The value, or "(none)". */
const char *property_of(brz_world *world, brz_model model, const char *name, const char *key);
/* That one of the model's warnings holds the words. */
void assert_warns(brz_world *world, brz_model model, const char *words);
/* Of the merged model. */
SolidCheck solid_of(brz_world *world, brz_model model);

/* A PNG file of one pixel. */
extern const uint8_t tiny_png[67];

#endif
