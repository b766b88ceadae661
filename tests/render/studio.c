#include "render/studio.h"

#include "world/world.h"

#include <brisance/bullet.h>

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLAG_SIDE 16

/* An image in the PPM format, red in its top half and blue below. */
static size_t make_flag(uint8_t *bytes) {
    size_t size = (size_t)sprintf((char *)bytes, "P6 %d %d 255\n", FLAG_SIDE, FLAG_SIDE);
    for (int i = 0; i < FLAG_SIDE * FLAG_SIDE; i++) {
        bool is_top = i < FLAG_SIDE * FLAG_SIDE / 2;
        bytes[size++] = is_top ? 220 : 0;
        bytes[size++] = 0;
        bytes[size++] = is_top ? 0 : 220;
    }
    return size;
}

static bool find_look(void *user, uint32_t material, Appearance *appearance) {
    (void)user;
    static uint8_t flag[32 + 3 * FLAG_SIDE * FLAG_SIDE];
    static const float colors[][4] = {
        [WHITE] = {0.8F, 0.8F, 0.8F, 1},       [RED] = {0.8F, 0.1F, 0.1F, 1},
        [GREEN] = {0.1F, 0.8F, 0.1F, 1},       [BLUE] = {0.1F, 0.1F, 0.8F, 1},
        [GLASS] = {0.6F, 0.8F, 0.9F, 0.25F},   [FLAG] = {1, 1, 1, 1},
        [BROKEN_IMAGE] = {0.1F, 0.8F, 0.1F, 1}};
    if (material >= COUNT_OF(colors)) {
        return false;
    }
    *appearance = (Appearance){.roughness = material == GLASS ? 0.05F : 0.9F};
    memcpy(appearance->color, colors[material], sizeof colors[material]);
    if (material >= FLAG) {
        static ModelLook looks[2];
        static LookImage images[2];
        static LookImage *held[2] = {&images[0], &images[1]};
        size_t i = material - FLAG;
        images[i].bytes = flag;
        images[i].size = material == FLAG ? make_flag(flag) : 2;
        images[i].references++; /* so that it is never freed */
        looks[i] = brz_plain_look();
        looks[i].color = material == FLAG ? looks[i].color : (brz_vec3){0.01F, 0.6F, 0.01F};
        looks[i].maps[BRZ_MAP_COLOR] = brz_plain_map(&images[i]);
        looks[i].images.items = &held[i];
        looks[i].images.count = 1;
        appearance->surface = &looks[i];
    }
    return true;
}

int open_studio(void **state) {
    Studio *studio = *state = calloc(1, sizeof(Studio));
    assert_non_null(studio);
    studio->world = new_bare_world(NULL);
    studio->subject =
        (Subject){.world = studio->world, .name = "studio", .find_appearance = find_look};
    snprintf(studio->folder, sizeof studio->folder, "/tmp/brisance-render-XXXXXX");
    assert_non_null(mkdtemp(studio->folder));
    snprintf(studio->path, sizeof studio->path, "%s/out", studio->folder);
    return 0;
}

int close_studio(void **state) {
    Studio *studio = *state;
    Context *context = &studio->world->context;
    brz_film_destroy(studio->film);
    for (uint32_t i = 0; i < studio->visuals.count; i++) {
        brz_hide_visual(&studio->world->stage, studio->visuals.items[i]);
        brz_release_mesh(context, studio->visuals.items[i]->mesh);
        brz_free(context, studio->visuals.items[i]);
    }
    ARRAY_FREE(context, &studio->visuals);
    brz_world_destroy(studio->world);
    (void)remove(studio->path);
    int status = rmdir(studio->folder); /* fails if a stray file was left */
    free(studio);
    return status;
}

Visual *add_visual(Studio *studio, brz_mesh mesh, Vec3 position) {
    Context *context = &studio->world->context;
    Visual *visual = NEW(context, Visual);
    *visual =
        (Visual){.id = studio->visuals.count + 1, .pose = pose_at(position), .scale = {1, 1, 1}};
    assert_ok(studio->world,
              brz_copy_mesh(context, brz_resolve_mesh(context, mesh, "mesh"), &visual->mesh));
    assert_true(ARRAY_PUSH(context, &studio->visuals, visual));
    assert_ok(studio->world, brz_show_visual(&studio->world->stage, visual));
    return visual;
}

Visual *add_box(Studio *studio, Vec3 centre, Vec3 size, uint32_t material) {
    brz_mesh mesh;
    assert_ok(studio->world,
              brz_mesh_create_box(studio->world, v3_narrow(v3_scale(size, 0.5)), material, &mesh));
    Visual *visual = add_visual(studio, mesh, centre);
    assert_ok(studio->world, brz_mesh_destroy(studio->world, mesh));
    return visual;
}

void add_floor(Studio *studio) {
    add_box(studio, v3(0, -1, 0), v3(400, 2, 400), GREEN);
}

void give_physics(Studio *studio) {
    brz_world_destroy(studio->world);
    assert_int_equal(brz_bullet_world_create(NULL, &studio->world, NULL), BRZ_OK);
    studio->subject.world = studio->world;
}

brz_rigid_def rigid_box(Studio *studio, Vec3 centre, Vec3 size, uint32_t material) {
    brz_rigid_def def = brz_rigid_def_default();
    def.pose.position = centre;
    assert_ok(studio->world, brz_mesh_create_box(studio->world, v3_narrow(v3_scale(size, 0.5)),
                                                 material, &def.mesh));
    return def;
}

void set_flag(Studio *studio, const char *flag, const char *value) {
    assert_int_equal(brz_read_picture_flag(&studio->plan.options, flag, value, &studio->error),
                     BRZ_OK);
}

void start_film(Studio *studio) {
    brz_film_destroy(studio->film);
    studio->film = NULL;
    if (brz_film_start(&studio->subject, &studio->plan, &studio->film, &studio->error) != BRZ_OK) {
        print_message("%s\n", studio->error.message);
        if (strstr(studio->error.message, "--png")) {
            skip();
        }
        fail();
    }
}

void take_steps(Studio *studio, int count) {
    for (int i = 0; i < count; i++) {
        studio->world->stage.time += STEP_TIME;
        assert_int_equal(brz_film_note_step(studio->film, &studio->error), BRZ_OK);
    }
}

int start_program(const char *const *words) {
    extern char **environ;
    pid_t process = 0;
    return posix_spawnp(&process, words[0], NULL, NULL, (char *const *)words, environ) ? 0
                                                                                       : process;
}

int finish_program(int process) {
    int status = 0;
    bool has_exited = process > 0 && waitpid(process, &status, 0) == process && WIFEXITED(status);
    return has_exited ? WEXITSTATUS(status) : -1;
}
