/* What a model's looks show: normal maps, masks, emission and glass. */
#include "render/pixels.h"

#include "io/images.h"
#include "world/world.h"

#define MIDDLE (SIDE / 2)

/* The panels stand in a row, each 1 m wide, and are seen at 16 pixels a metre. */
enum { FIRST_LOOK = 10, PANELS = 7 };
enum { MASKED, FADED, CLEAR, GLOWING, DARK, BUMPY, BUMPY_WITH_TANGENTS };

static ModelLook looks[PANELS];
static bool (*find_plain_look)(void *user, uint32_t material, Appearance *appearance);

static bool find_look(void *user, uint32_t material, Appearance *appearance) {
    if (material < FIRST_LOOK) {
        return find_plain_look(user, material, appearance);
    }
    *appearance = (Appearance){.surface = &looks[material - FIRST_LOOK]};
    return true;
}

/* Of two pixels, one above the other. */
static void set_map(Studio *studio, int look, brz_map_kind kind, uint8_t *pixels) {
    Context *context = context_of(studio->world);
    LookImage *image;
    assert_ok(studio->world, brz_encode_image(context, (Pixels){pixels, 1, 2}, NULL, &image));
    assert_ok(studio->world, brz_set_map(context, &looks[look], kind, image));
    looks[look].maps[kind].is_nearest = true;
    brz_release_image(image);
}

static void add_panel(Studio *studio, uint32_t look) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = (float[]){-0.5F, -1, 0, 0.5F, -1, 0, 0.5F, 1, 0, -0.5F, 1, 0};
    def.uvs = (float[]){0, 1, 1, 1, 1, 0, 0, 0};
    def.tangents = look == BUMPY_WITH_TANGENTS ? (float[16]){0} : NULL;
    def.indices = (uint32_t[]){0, 1, 2, 0, 2, 3};
    def.vertex_count = 4;
    def.index_count = 6;
    def.material = FIRST_LOOK + look;
    brz_mesh mesh;
    assert_ok(studio->world, brz_mesh_create(studio->world, &def, &mesh));
    add_visual(studio, mesh, v3((double)look - 3, 2, 0));
}

static Picture picture;

static Vec3 color_of(int look, bool is_top) {
    return color_at(&picture, MIDDLE + 16 * (look - 3), MIDDLE + (is_top ? -8 : 8));
}

static int hue_of(int look, bool is_top) {
    return hue_at(&picture, MIDDLE + 16 * (look - 3), MIDDLE + (is_top ? -8 : 8));
}

/* Compiling the shaders takes most of the time, so all are in one picture, before a green wall. */
static void each_kind_of_look_shows(void **state) {
    Studio *studio = *state;
    find_plain_look = studio->subject.find_appearance;
    studio->subject.find_appearance = find_look;
    add_floor(studio);
    add_box(studio, v3(0, 3, -4), v3(20, 6, 0.1), GREEN);
    set_flag(studio, "--camera", "0,2,4,0,2,0,90");
    for (uint32_t i = 0; i < PANELS; i++) {
        looks[i] = brz_plain_look();
        add_panel(studio, i);
    }
    looks[MASKED].alpha_mode = BRZ_ALPHA_MASK;
    set_map(studio, MASKED, BRZ_MAP_COLOR, (uint8_t[]){255, 0, 0, 140, 255, 0, 0, 110});
    looks[FADED].alpha_mode = BRZ_ALPHA_BLEND;
    set_map(studio, FADED, BRZ_MAP_COLOR, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 110});
    looks[CLEAR].transmission = 1;
    looks[CLEAR].roughness = 0;
    looks[GLOWING].color = looks[DARK].color = (brz_vec3){0, 0, 0};
    looks[GLOWING].emission = (brz_vec3){1, 1, 1};
    set_map(studio, GLOWING, BRZ_MAP_EMISSION, (uint8_t[]){0, 0, 255, 255, 0, 0, 0, 255});
    /* The top leans toward the sky, and the bottom toward the ground. */
    for (int look = BUMPY; look <= BUMPY_WITH_TANGENTS; look++) {
        set_map(studio, look, BRZ_MAP_NORMAL, (uint8_t[]){128, 240, 190, 255, 128, 15, 190, 255});
    }
    take_portrait(studio, &picture);

    assert_int_equal(hue_of(MASKED, true), RED);
    assert_int_equal(hue_of(MASKED, false), GREEN);
    assert_int_equal(hue_of(FADED, true), RED);
    assert_between(color_of(FADED, false).y, color_of(FADED, true).y + 30,
                   color_of(MASKED, false).y - 30);
    assert_true(color_of(CLEAR, true).y > color_of(CLEAR, true).x + 50);
    assert_true(hue_of(GLOWING, true) == BLUE && color_of(GLOWING, true).z > 200);
    assert_near_vector(color_of(GLOWING, false), color_of(DARK, false), 10);
    for (int look = BUMPY; look <= BUMPY_WITH_TANGENTS; look++) {
        assert_true(color_of(look, true).z > color_of(look, false).z + 40);
    }
    for (int i = 0; i < PANELS; i++) {
        brz_free_look(context_of(studio->world), &looks[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {studio_test(each_kind_of_look_shows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
