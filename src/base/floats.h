/* Float vectors, rotations and matrices: cglm, and the way to it from our own types.
 *
 * cglm picks its instructions by processor, so its last bits vary. Use it for what is only drawn
 * or shown; what shapes a piece or steers a simulation uses the doubles of base/vector.h. */
#ifndef BRZ_BASE_FLOATS_H
#define BRZ_BASE_FLOATS_H

#include "base/vector.h"

/* Our arrays, and the host's, are aligned only for their scalars. A mat4 is still aligned. */
#define CGLM_ALL_UNALIGNED
#include <cglm/struct.h>

static inline vec3s to_vec3s(brz_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline brz_vec3 from_vec3s(vec3s v) {
    return (brz_vec3){v.x, v.y, v.z};
}

static inline vec3s narrow_to_vec3s(Vec3 v) {
    return to_vec3s(v3_narrow(v));
}

static inline versors to_versors(brz_quat q) {
    return (versors){{q.x, q.y, q.z, q.w}};
}

static inline brz_quat from_versors(versors q) {
    return (brz_quat){q.x, q.y, q.z, q.w};
}

#endif
