/* A glTF file to vary: a tetrahedron of volume 1, as node "tetra" and mesh 0. */
#ifndef BRZ_TESTS_IO_TETRA_H
#define BRZ_TESTS_IO_TETRA_H

#include "io/models.h"

#include <jansson.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* Accessor 0 has the corners, 1 the indices, and 2 UVs that are the corners' x and y. */
json_t *tetra(void);
/* JSON with ' in place of ". */
json_t *parse(const char *text);
/* By a path such as "nodes/0/mesh". Null if it is not there. */
json_t *find(json_t *root, const char *path);
void put(json_t *root, const char *path, const char *value);
/* The accessors are numbered as they are added. */
json_t *add_accessor(json_t *root, const void *bytes, size_t size, int component, const char *type,
                     int count);
/* Writes the file, and releases `root`. */
const char *write_gltf(json_t *root);
/* The JSON of a GLB file. */
json_t *read_glb(const char *path);
/* An image in the PPM format, of `count` pixels in a row. */
const char *write_ppm(const char *name, const uint8_t (*pixels)[3], int count);

#endif
