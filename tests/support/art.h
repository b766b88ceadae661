/* Writes model files as an artist's tools would, with none of the library's code. */
#ifndef BRZ_TESTS_ART_H
#define BRZ_TESTS_ART_H

#include <brisance/base.h>

#include <stdbool.h>

typedef enum ArtStyle {
    ART_GLTF, /* properties in extras */
    ART_FBX,  /* in metres, with typed user properties */
    ART_MAX,  /* an FBX in centimetres, with a text block of properties */
    ART_STYLES
} ArtStyle;

/* A box, or an empty node. What is left zero has no effect. */
typedef struct ArtNode {
    const char *name;
    brz_dvec3 at;           /* in the parent, m */
    brz_dvec3 half;         /* extents of the box */
    const char *properties; /* "mass=2;entity=1": a plain number is written as a number */
    const char *parent;     /* the name of the nearest earlier node that has it */
    const char *material;
    brz_dvec3 offset; /* of the box from the node's pivot */
    double degrees;   /* about z */
    double scale;
    bool is_bone; /* bones are not turned or scaled */
    /* Its lower vertices follow the first bone and its upper ones the last. In glTF, the clip
     * "bend" turns the last bone a quarter turn about z in one second. */
    bool is_skinned;
} ArtNode;

/* The list ends with a node that has no name. Returns the path, as scratch_file() does. */
const char *write_art(ArtStyle style, const ArtNode *nodes);

/* A path in a folder that is removed when the test program ends. The last eight stay valid. */
const char *scratch_file(const char *name);
const char *write_scratch_file(const char *name, const void *bytes, size_t size);
const char *write_scratch_text(const char *name, const char *text);
/* Valid until the next call, and followed by a zero. Null if there is no such file. */
const char *read_whole_file(const char *path, size_t *size);
uint32_t count_scratch_files(void);

#endif
