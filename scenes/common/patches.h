/* Builds meshes out of rectangles of curved surfaces, fine enough to dent. */
#ifndef SCENES_PATCHES_H
#define SCENES_PATCHES_H

#include <brisance/brisance.h>
#include <brisance/scene.h>

typedef struct Patch Patch;
typedef brz_dvec3 Surface(const Patch *patch, double u, double v);

struct Patch {
    Surface *surface;
    double u[2], v[2]; /* the rectangle */
    uint32_t look;
    double lift;          /* m off the surface, outward */
    brz_dvec3 inside;     /* the patch faces away from this point */
    brz_dvec3 size;       /* for the surface to use */
    brz_bool is_mirrored; /* in x */
    brz_bool is_lined;    /* it has a back as well */
};

typedef struct Sheet {
    brz_scene *scene;
    uint32_t lining; /* the look of backs */
    brz_vec3 *positions, *normals;
    uint32_t *indices, *looks;
    uint32_t vertex_count, triangle_count;
} Sheet;

Sheet begin_sheet(brz_scene *scene, uint32_t lining);
void add_patch(Sheet *sheet, Patch patch);
/* The patch and its mirror image. */
void add_patch_pair(Sheet *sheet, Patch patch);
/* With rounded edges. */
void add_block(Sheet *sheet, brz_dvec3 centre, brz_dvec3 half_size, uint32_t look);
/* Moves what the sheet holds into a new node of the model, and returns the node. */
uint32_t cut_node(Sheet *sheet, brz_model model, const char *name, uint32_t parent);

static inline double mix(double a, double b, double share) {
    return a + (b - a) * share;
}

#endif
