/* Types that every other header shares: statuses, vectors, handles and def stamps.
 *
 * Units are SI and angles are radians. Vectors in the world's frame are double; meshes and local
 * vectors are float. Any axis may be up: down is the direction of the world's gravity. */
#ifndef BRISANCE_BASE_H
#define BRISANCE_BASE_H

#include <stddef.h>
#include <stdint.h>

#define BRZ_VERSION_MAJOR 1
#define BRZ_VERSION_MINOR 1
#define BRZ_VERSION_PATCH 0

#ifdef __cplusplus
#define BRZ_EXTERN extern "C"
#else
#define BRZ_EXTERN extern
#endif

#if defined(__GNUC__)
#define BRZ_API BRZ_EXTERN __attribute__((visibility("default")))
#else
#define BRZ_API BRZ_EXTERN
#endif

/* Owns everything else. One thread at a time may use a world; two worlds share nothing. */
typedef struct brz_world brz_world;

/* A call that does not return BRZ_OK has changed nothing, and brz_world_error() says why. */
typedef enum brz_status {
    BRZ_OK = 0,
    BRZ_ERROR_ARGUMENT = 1, /* null, NaN, out of range, or settings that contradict each other */
    BRZ_ERROR_HANDLE = 2,   /* null, stale, of another kind or of another world */
    BRZ_ERROR_DEF = 3,      /* a def that did not start from its _default() function */
    BRZ_ERROR_MEMORY = 4,   /* the allocator returned null */
    BRZ_ERROR_MESH = 5,     /* geometry that cannot be used */
    BRZ_ERROR_LIMIT = 6,    /* a limit stopped the call; the message names it */
    BRZ_ERROR_STATE = 7,    /* not possible in the object's present state */
    BRZ_ERROR_MISMATCH = 8, /* another Bullet than the shim's, or data from another level */
    BRZ_ERROR_FILE = 9,     /* a file cannot be read or written */
    BRZ_ERROR_FORMAT = 10,  /* stored data is damaged, or of an unknown version */
    BRZ_ERROR_UNSUPPORTED = 11, /* the physics engine cannot do it */
    BRZ_ERROR_GAP = 12          /* a record came before an earlier one */
} brz_status;

/* Where the calls that create a world leave their message, since there is no world yet. */
typedef struct brz_error {
    brz_status status;
    char message[508];
} brz_error;

/* 0 or 1. Four bytes wide, so that structs need no padding. */
typedef uint32_t brz_bool;

typedef struct brz_vec3 {
    float x, y, z;
} brz_vec3;

typedef struct brz_dvec3 {
    double x, y, z;
} brz_dvec3;

/* Of unit length. No rotation is {0, 0, 0, 1}. */
typedef struct brz_quat {
    float x, y, z, w;
} brz_quat;

/* Rotates, then moves. */
typedef struct brz_pose {
    brz_dvec3 position;
    brz_quat rotation;
} brz_pose;

typedef struct brz_plane {
    brz_dvec3 position;
    brz_dvec3 normal; /* of any length but 0 */
} brz_plane;

typedef enum brz_axis { BRZ_AXIS_X = 0, BRZ_AXIS_Y = 1, BRZ_AXIS_Z = 2 } brz_axis;

/* Takes a debug line. Its ends are in the world, and its colour is sRGB from 0 to 1. It may not
 * change the world. */
typedef void brz_line_fn(void *user, brz_dvec3 from, brz_dvec3 to, brz_vec3 color);

/* The first field of every def. It tells the library which def this is and how large it was when
 * the caller was compiled, so that defs can grow. Leave it as the _default() function set it. */
typedef struct brz_stamp {
    uint32_t kind;
    uint32_t size;
} brz_stamp;

/* Handles. Zero is null; equal bits mean the same object. The bits differ from run to run, so
 * store, sort and send an object's id instead. */
/* clang-format off */
typedef struct brz_mesh { uint64_t bits; } brz_mesh;
typedef struct brz_model { uint64_t bits; } brz_model;
typedef struct brz_pieces { uint64_t bits; } brz_pieces;
typedef struct brz_material { uint64_t bits; } brz_material;
typedef struct brz_body { uint64_t bits; } brz_body;
typedef struct brz_visual { uint64_t bits; } brz_visual;
typedef struct brz_rigid { uint64_t bits; } brz_rigid;
typedef struct brz_structure { uint64_t bits; } brz_structure;
typedef struct brz_vehicle { uint64_t bits; } brz_vehicle;
typedef struct brz_part { uint64_t bits; } brz_part;
typedef struct brz_prop { uint64_t bits; } brz_prop;
/* clang-format on */

#endif
