/* A world without physics, whose clock and visuals a test moves by hand, and a film of it. */
#ifndef BRZ_TESTS_RENDER_STUDIO_H
#define BRZ_TESTS_RENDER_STUDIO_H

#include "support/check.h"

#include "app/render/render.h"
#include "stage/visual.h"

#include <brisance/rigid.h>

#define STEP_TIME (1.0 / 60)

/* Any other material has no look. */
enum { WHITE, RED, GREEN, BLUE, GLASS, FLAG, BROKEN_IMAGE };

typedef struct Studio {
    brz_world *world;
    Subject subject;
    FilmPlan plan;
    Film *film;
    brz_error error;
    ARRAY(Visual *) visuals;
    char folder[32];
    char path[64]; /* a file in that folder */
} Studio;

/* CMocka's set-up and tear-down. */
int open_studio(void **state);
int close_studio(void **state);
#define studio_test(name) cmocka_unit_test_setup_teardown(name, open_studio, close_studio)

/* The visual has a mesh of its own, which the test may change. */
Visual *add_visual(Studio *studio, brz_mesh mesh, Vec3 position);
Visual *add_box(Studio *studio, Vec3 centre, Vec3 size, uint32_t material);
void add_floor(Studio *studio);

/* Replaces the world, which has none of the visuals above, by one with Bullet. */
void give_physics(Studio *studio);
brz_rigid_def rigid_box(Studio *studio, Vec3 centre, Vec3 size, uint32_t material);

void set_flag(Studio *studio, const char *flag, const char *value);
void start_film(Studio *studio);
void take_steps(Studio *studio, int count);

/* Starts a program that is on the PATH; `words` end with a null. Returns its process id, or 0. */
int start_program(const char *const *words);
/* Its exit status, or -1 if it did not start or was killed. */
int finish_program(int process);

#endif
