/* Scenes: a C file that `brisance run` simulates, judges and pictures. See docs/scenes.md.
 *
 *     BRZ_SCENE(scene) {
 *         Drop *drop = brz_scene_allocate(scene, sizeof *drop);
 *         brz_scene_describe(scene, "A box falls and breaks", 3.0);
 *         drop->height = brz_scene_number(scene, "height", 5, 1, 100, "above the floor, m");
 *         brz_scene_on_start(scene, set_up, drop);
 *         brz_scene_check(scene, "the box breaks", 0, 3.0, check_pieces, drop);
 *     }
 *
 * BRZ_SCENE only declares: it runs before there is a world, and anew for each run. The scene's
 * name is its file's. Y is up, and gravity is 9.81 m/s^2.
 *
 * These functions live in the brisance command, not in the library. They return no status: one
 * that fails does not return, and the run stops with its message. */
#ifndef BRISANCE_SCENE_H
#define BRISANCE_SCENE_H

#include <brisance/base.h>
#include <brisance/model.h>

typedef struct brz_scene brz_scene;
struct brz_event;
struct brz_rigid_def;

typedef void brz_scene_fn(brz_scene *scene, void *user);
typedef void brz_scene_event_fn(brz_scene *scene, const struct brz_event *event, void *user);

#ifndef BRZ_SCENE_ENTRY
#define BRZ_SCENE_ENTRY brz_scene_entry
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a parameter */
#define BRZ_SCENE(scene)                                                                           \
    BRZ_API void BRZ_SCENE_ENTRY(brz_scene *scene);                                                \
    void BRZ_SCENE_ENTRY(brz_scene *scene)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Declarations, in BRZ_SCENE only ------------------------------------------------------------- */

/* One line for `brisance list`, and how long a run lasts: more than 0 s [5]. */
BRZ_API void brz_scene_describe(brz_scene *scene, const char *summary, double seconds);

/* Each declares a setting, and returns what `--set NAME=VALUE` gave, or else `fallback`. */
BRZ_API double brz_scene_number(brz_scene *scene, const char *name, double fallback, double low,
                                double high, const char *help);
BRZ_API const char *brz_scene_text(brz_scene *scene, const char *name, const char *fallback,
                                   const char *help);

/* Builds the scene, once its world exists. */
BRZ_API void brz_scene_on_start(brz_scene *scene, brz_scene_fn *set_up, void *user);

/* Callbacks, declared anywhere. Those that fall together run in the order declared ------------ */

/* Once, before the step that starts nearest to `time`, s. */
BRZ_API void brz_scene_at(brz_scene *scene, double time, brz_scene_fn *action, void *user);
/* Before every step. */
BRZ_API void brz_scene_each_step(brz_scene *scene, brz_scene_fn *action, void *user);
/* After the set-up, and after every step and its events: the place to set metrics. */
BRZ_API void brz_scene_after_step(brz_scene *scene, brz_scene_fn *watch, void *user);
/* After a step, for each of its events of one brz_event_kind, or of any kind if that is 0. */
BRZ_API void brz_scene_on_event(brz_scene *scene, uint32_t kind, brz_scene_event_fn *action,
                                void *user);
/* Once, after the step that ends nearest to `to`, to judge what has happened since `from` (equal
 * to `to` if it needs only that moment). A run that does not cover the span reports it skipped. */
BRZ_API void brz_scene_check(brz_scene *scene, const char *name, double from, double to,
                             brz_scene_fn *check, void *user);

/* The run ------------------------------------------------------------------------------------- */

/* A world with Bullet physics, which the runner steps and destroys. */
BRZ_API brz_world *brz_scene_world(brz_scene *scene);
/* The scene's clock and the length of a step, s. */
BRZ_API double brz_scene_time(const brz_scene *scene);
BRZ_API double brz_scene_step_time(const brz_scene *scene);
BRZ_API uint64_t brz_scene_seed(const brz_scene *scene);
/* The next number of the seed's stream, from `low` up to `high`. */
BRZ_API double brz_scene_random(brz_scene *scene, double low, double high);
/* Zeroed memory that lasts as long as the run. Keep state here, so that a reset starts clean. */
BRZ_API void *brz_scene_allocate(brz_scene *scene, size_t size);
/* Events of one brz_event_kind so far, or of all kinds if that is 0. */
BRZ_API uint64_t brz_scene_event_count(const brz_scene *scene, uint32_t kind);

/* Makes a second world, in place of any earlier one, that is stepped with the scene's own and drawn
 * `offset` m from it. Its events go to its own subscribers only, and it is not hashed. Within
 * `set_up`, brz_scene_world() and the calls that add things mean the new world. */
BRZ_API brz_world *brz_scene_add_companion(brz_scene *scene, brz_dvec3 offset, brz_scene_fn *set_up,
                                           void *user);

/* True in `brisance view`, where someone may be pressing keys. */
BRZ_API brz_bool brz_scene_is_interactive(const brz_scene *scene);
/* Whether a key is held: "a" to "z", "0" to "9", "up", "down", "left", "right", "space", "enter"
 * or "shift". The window keeps h, p, r and 1 to 5 for itself. */
BRZ_API brz_bool brz_scene_key(brz_scene *scene, const char *name);

/* Verdicts ------------------------------------------------------------------------------------ */

/* BRZ_EXPECT(scene, speed, >, 10) compares two numbers with <, <=, ==, !=, >= or >. One that
 * fails is reported with both values, and the run goes on. NaN always fails. */
#define BRZ_EXPECT(scene, actual, relation, wanted)                                                \
    brz_scene_expect(scene, #actual, (double)(actual), #relation, (double)(wanted), 0, __FILE__,   \
                     __LINE__)
#define BRZ_EXPECT_NEAR(scene, actual, wanted, tolerance)                                          \
    brz_scene_expect(scene, #actual, (double)(actual), "==", (double)(wanted),                     \
                     (double)(tolerance), __FILE__, __LINE__)
BRZ_API brz_bool brz_scene_expect(brz_scene *scene, const char *name, double actual,
                                  const char *relation, double wanted, double tolerance,
                                  const char *file, int line);

/* Stops the run with the world's message unless a library call returns BRZ_OK. */
#define BRZ_MUST(scene, call) brz_scene_require(scene, call, __FILE__, __LINE__)
BRZ_API void brz_scene_require(brz_scene *scene, brz_status status, const char *file, int line);

/* Stops the run as bad input (exit status 2), such as a setting that makes no sense. */
BRZ_API void brz_scene_reject(brz_scene *scene, const char *format, ...);

/* Sets a named figure. Traces show it at each step; summaries and baselines keep its last value.
 * On another build it may differ from the baseline's by `tolerance`, in its own unit. */
BRZ_API void brz_scene_metric(brz_scene *scene, const char *name, double value, double tolerance);

/* Pictures ------------------------------------------------------------------------------------ */

/* Render materials that every scene has: use them as a mesh's material ids. */
typedef enum brz_look {
    BRZ_LOOK_CONCRETE = 0,
    BRZ_LOOK_GROUND = 1,
    BRZ_LOOK_STONE = 2,
    BRZ_LOOK_BRICK = 3,
    BRZ_LOOK_PLASTER = 4,
    BRZ_LOOK_WOOD = 5,
    BRZ_LOOK_GLASS = 6,
    BRZ_LOOK_ICE = 7,
    BRZ_LOOK_STEEL = 8,
    BRZ_LOOK_RUBBER = 9,
    BRZ_LOOK_RED = 10,
    BRZ_LOOK_YELLOW = 11,
    BRZ_LOOK_GREEN = 12,
    BRZ_LOOK_BLUE = 13
} brz_look;

/* Returns a new material id. `color` is sRGB, as 0xRRGGBB; the rest are from 0 to 1. */
BRZ_API uint32_t brz_scene_add_look(brz_scene *scene, uint32_t color, double opacity,
                                    double roughness, double metallic);
/* The same for a look that may have a texture. */
BRZ_API uint32_t brz_scene_add_textured_look(brz_scene *scene, const brz_model_look_def *def);

/* Call it before the first step. Without it the camera frames what happens. `field_of_view` is
 * vertical, in radians; 0 for the default. */
BRZ_API void brz_scene_set_camera(brz_scene *scene, brz_dvec3 eye, brz_dvec3 target,
                                  double field_of_view);

/* Things to put in a scene -------------------------------------------------------------------- */

/* Static ground, 400 m across, whose top is at y = 0. */
BRZ_API brz_rigid brz_scene_add_floor(brz_scene *scene);
/* An upright box. `def` gives all but the mesh and the position, and may be null. */
BRZ_API brz_rigid brz_scene_add_box(brz_scene *scene, brz_dvec3 centre, brz_vec3 size,
                                    uint32_t look, const struct brz_rigid_def *def);
/* A steel ball that does not break. */
BRZ_API brz_rigid brz_scene_add_ball(brz_scene *scene, brz_dvec3 centre, double radius,
                                     brz_dvec3 velocity);

/* Loads a model whose materials are then drawn with their colours and textures. A file that cannot
 * be used is bad input. */
BRZ_API brz_model brz_scene_load_model(brz_scene *scene, const char *path);
/* The same as one mesh, centred on the origin and scaled so that its longest side is `size`, m. */
BRZ_API brz_mesh brz_scene_load_mesh(brz_scene *scene, const char *path, double size);

#endif
