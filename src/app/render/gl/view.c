#include "app/render/gl/view.h"

#define SUN_ELEVATION 0.72
#define NEAR_CLIP 0.02 /* these three are in distances to the target */
#define FAR_CLIP 200.0
#define SHADOW_REACH 4.0

static void store(vec4 out, Vec3 v) {
    glm_vec4(narrow_to_vec3s(v).raw, 0, out);
}

/* The bounds of a box along the right, up and forward of `axes`. */
static Box seen_along(const CameraAxes *axes, Box box) {
    Mat3 turn = {{axes->right, axes->up, axes->forward}};
    Box seen = box_empty();
    for (int i = 0; i < 8; i++) {
        Vec3 corner = v3(i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                         i & 4 ? box.high.z : box.low.z);
        seen = box_include(seen, mat3_apply(&turn, corner));
    }
    return seen;
}

static void look_along(const CameraAxes *axes, mat4 out) {
    vec4 forward;
    vec4 up;
    store(forward, axes->forward);
    store(up, axes->up);
    glm_look(GLM_VEC3_ZERO, forward, up, out);
}

/* The near map covers what is about the target. The far one, if more is needed, the rest. */
static void fit_shadow_maps(const Camera *camera, Box casters, double aspect, int size,
                            View *view) {
    Camera lamp = {.azimuth = camera->sun_azimuth, .elevation = SUN_ELEVATION};
    CameraAxes sun = brz_camera_axes(&lamp);
    store(view->sun, v3_scale(sun.forward, -1));
    Vec3 target = v3_scale(brz_camera_axes(camera).forward, camera->distance);
    Box centre = seen_along(&sun, (Box){target, target});
    Box all = v3_is_finite(casters.low) ? seen_along(&sun, casters) : centre;
    double near_reach = camera->distance * tan(camera->field_of_view / 2) * larger(aspect, 1);
    Vec3 spread = v3_max(v3_sub(all.high, centre.low), v3_sub(centre.low, all.low));
    double needed = larger(spread.x, spread.y);
    double limit = larger(SHADOW_REACH * camera->distance, 2 * near_reach);
    /* It grows by whole steps, so that shadows do not shimmer as things move. */
    double reaches[2] = {near_reach, smaller(near_reach * ceil(needed / near_reach), limit)};
    for (int map = 0; map < (needed > near_reach ? 2 : 1); map++) {
        Box box = box_expand(centre, 1.02 * reaches[map]);
        /* What is nearer to the sun than this is clamped to it, and still casts a shadow. */
        box.low.z = centre.low.z - 2 * limit;
        box.high.z = centre.low.z + 2 * limit;
        mat4 turn;
        mat4 projection;
        look_along(&sun, turn);
        glm_ortho((float)box.low.x, (float)box.high.x, (float)box.low.y, (float)box.high.y,
                  (float)box.low.z, (float)box.high.z, projection);
        glm_mat4_mul(projection, turn, view->shadow_maps[map]);
        view->shadow_texels[map] = (float)(box_extent(box).x / size);
    }
}

void brz_compute_view(const Camera *camera, double ground, Box casters, int width, int height,
                      int shadow_size, View *view) {
    CameraAxes axes = brz_camera_axes(camera);
    double aspect = (double)width / height;
    double slope = tan(camera->field_of_view / 2);
    /* A power of ten, of which a few to a few dozen span the picture. */
    double grid = pow(10, floor(log10(1.3 * camera->distance * slope)));
    *view = (View){
        .resolution = {(float)width, (float)height},
        .grid_origin = {(float)-fmod(axes.eye.x, 5 * grid), (float)-fmod(axes.eye.z, 5 * grid)},
        .grid_size = (float)grid,
        .ground = (float)smaller(ground - axes.eye.y, -1e-3 * camera->distance),
        .focus = (float)camera->distance,
    };
    store(view->right, v3_scale(axes.right, slope * aspect));
    store(view->up, v3_scale(axes.up, slope));
    store(view->forward, axes.forward);
    mat4 turn;
    mat4 projection;
    look_along(&axes, turn);
    glm_perspective((float)camera->field_of_view, (float)aspect,
                    (float)(NEAR_CLIP * camera->distance), (float)(FAR_CLIP * camera->distance),
                    projection);
    glm_mat4_mul(projection, turn, view->projection);
    fit_shadow_maps(camera, casters, aspect, shadow_size, view);
}
