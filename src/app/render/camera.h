/* Where pictures are taken from. */
#ifndef BRZ_APP_RENDER_CAMERA_H
#define BRZ_APP_RENDER_CAMERA_H

#include "app/render/gallery.h"

/* Orbits its target, with +Y up. */
typedef struct Camera {
    Vec3 target;
    double distance;
    double azimuth;       /* about +Y, from +Z toward +X */
    double elevation;     /* above the horizon */
    double field_of_view; /* vertical */
    double sun_azimuth;   /* set with the first view, so that orbiting does not move the light */
} Camera;

typedef struct CameraAxes {
    Vec3 eye, right, up, forward;
} CameraAxes;

CameraAxes brz_camera_axes(const Camera *camera);

/* The direction through a point of the picture, whose corners are at -1 and 1, with y up. */
Vec3 brz_camera_ray(const Camera *camera, double aspect, double x, double y);

/* Takes the subject's viewpoint if it is set. Otherwise frames the bulk of what
 * is in the frames, and lets a few far-flung things leave the picture. */
brz_status brz_place_camera(const Gallery *gallery, const Frame *frames, uint32_t count,
                            double aspect, Camera *camera);

#endif
