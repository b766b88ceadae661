#include "app/render/camera.h"

#include <stdlib.h>

#define DEFAULT_FIELD_OF_VIEW 0.62
#define DEFAULT_AZIMUTH 0.62
#define DEFAULT_ELEVATION 0.21
#define EMPTY_DISTANCE 5.0 /* m, if there is nothing to frame */
#define FILL 0.84          /* the share of the picture that what is framed spans */
#define SUN_OFFSET (-1.0)  /* from the camera: light from the side shows shapes best */
#define STRAY_SHARE 0.05   /* of the surface in a frame that may lie beyond each side of the view */
#define STRAY_MARGIN 0.05  /* of the bulk's size: strays that are this near are kept in view */

CameraAxes brz_camera_axes(const Camera *camera) {
    double level = cos(camera->elevation);
    Vec3 back =
        v3(level * sin(camera->azimuth), sin(camera->elevation), level * cos(camera->azimuth));
    Vec3 right = v3(cos(camera->azimuth), 0, -sin(camera->azimuth));
    return (CameraAxes){v3_add_scaled(camera->target, back, camera->distance), right,
                        v3_cross(back, right), v3_scale(back, -1)};
}

Vec3 brz_camera_ray(const Camera *camera, double aspect, double x, double y) {
    CameraAxes axes = brz_camera_axes(camera);
    double slope = tan(camera->field_of_view / 2);
    Vec3 ray = v3_add_scaled(axes.forward, axes.right, x * slope * aspect);
    return v3_normalize(v3_add_scaled(ray, axes.up, y * slope));
}

typedef struct Edge {
    double at, weight;
} Edge;

static int compare_edges(const void *a, const void *b) {
    double first = ((const Edge *)a)->at;
    double second = ((const Edge *)b)->at;
    return (first < second) - (first > second);
}

/* How far the items reach along `direction`, which is an axis, but for the strays. */
static double find_reach(const Frame *frame, Vec3 direction, Edge *edges) {
    double total = 0;
    for (uint32_t i = 0; i < frame->items.count; i++) {
        Box bounds = brz_item_bounds(&frame->items.items[i]);
        Vec3 size = box_extent(bounds);
        edges[i].at = larger(v3_dot(bounds.low, direction), v3_dot(bounds.high, direction));
        edges[i].weight = size.x * size.y + size.y * size.z + size.z * size.x;
        total += edges[i].weight;
    }
    qsort(edges, frame->items.count, sizeof *edges, compare_edges);
    uint32_t index = 0;
    double beyond = edges[0].weight;
    while (beyond < STRAY_SHARE * total && index + 1 < frame->items.count) {
        beyond += edges[++index].weight;
    }
    return edges[index].at;
}

static brz_status include_bulk(Context *context, const Frame *frame, Box *bulk) {
    if (frame->items.count == 0) {
        return BRZ_OK;
    }
    Edge *edges = NEW_ARRAY(context, Edge, frame->items.count);
    if (!edges) {
        return BRZ_ERROR_MEMORY;
    }
    Box box = {v3(0, 0, 0), v3(0, 0, 0)};
    for (int i = 0; i < 3; i++) {
        Vec3 axis = v3_axis(i);
        box.high = v3_add_scaled(box.high, axis, find_reach(frame, axis, edges));
        box.low = v3_add_scaled(box.low, axis, -find_reach(frame, v3_scale(axis, -1), edges));
    }
    brz_free(context, edges);
    box = box_expand(box, STRAY_MARGIN * v3_length(box_extent(box)));
    box.low.y = frame->ground;
    box.high.y = larger(box.high.y, box.low.y);
    *bulk = box_union(*bulk, box);
    return BRZ_OK;
}

/* Moves each side of the view inward until it touches what the frames hold within `bulk`. */
static void fit_view(Camera *camera, const Frame *frames, uint32_t count, Box bulk, double aspect) {
    CameraAxes axes = brz_camera_axes(camera);
    double slope = FILL * tan(camera->field_of_view / 2);
    Vec3 sideways[2] = {axes.right, axes.up};
    double slopes[2] = {slope * aspect, slope};
    double reaches[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    Vec3 centre = box_centre(bulk);
    for (const Frame *frame = frames; frame < frames + count; frame++) {
        for (uint32_t i = 0; i < frame->items.count; i++) {
            Box box = brz_item_bounds(&frame->items.items[i]);
            box = (Box){box_nearest(bulk, box.low), box_nearest(bulk, box.high)};
            Vec3 half = v3_scale(box_extent(box), 0.5);
            for (int side = 0; side < 4; side++) {
                Vec3 normal = v3_add_scaled(v3_scale(sideways[side / 2], side % 2 ? -1 : 1),
                                            axes.forward, -slopes[side / 2]);
                double reach = v3_dot(normal, v3_sub(box_centre(box), centre)) +
                               v3_dot(v3_max(normal, v3_scale(normal, -1)), half);
                reaches[side] = larger(reaches[side], reach);
            }
        }
    }
    camera->target = centre;
    camera->distance = 1e-3;
    for (int i = 0; i < 2; i++) {
        const double *pair = &reaches[2 * i];
        camera->target = v3_add_scaled(camera->target, sideways[i], (pair[0] - pair[1]) / 2);
        camera->distance = larger(camera->distance, (pair[0] + pair[1]) / (2 * slopes[i]));
    }
}

brz_status brz_place_camera(const Gallery *gallery, const Frame *frames, uint32_t count,
                            double aspect, Camera *camera) {
    const Viewpoint *viewpoint = &gallery->subject.viewpoint;
    *camera = (Camera){.distance = EMPTY_DISTANCE,
                       .azimuth = DEFAULT_AZIMUTH,
                       .elevation = DEFAULT_ELEVATION,
                       .field_of_view = viewpoint->field_of_view > 0 ? viewpoint->field_of_view
                                                                     : DEFAULT_FIELD_OF_VIEW};
    Vec3 back = quat_rotate(gallery->upright, v3_sub(viewpoint->eye, viewpoint->target));
    if (viewpoint->is_set && v3_length(back) > 0) {
        camera->target = quat_rotate(gallery->upright, viewpoint->target);
        camera->distance = v3_length(back);
        camera->azimuth = atan2(back.x, back.z);
        camera->elevation = atan2(back.y, hypot(back.x, back.z));
    } else {
        Box bulk = box_empty();
        for (uint32_t i = 0; i < count; i++) {
            TRY(include_bulk(gallery->context, &frames[i], &bulk));
        }
        if (v3_is_finite(bulk.low)) {
            fit_view(camera, frames, count, bulk, aspect);
        }
    }
    camera->sun_azimuth = camera->azimuth + SUN_OFFSET;
    return BRZ_OK;
}
