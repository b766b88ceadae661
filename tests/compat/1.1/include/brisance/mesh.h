/* Triangle meshes. A mesh never changes once it is made, and any number of things may share it. */
#ifndef BRISANCE_MESH_H
#define BRISANCE_MESH_H

#include <brisance/base.h>

/* In place of a render material's id: leave it as it is. */
#define BRZ_MATERIAL_KEEP 0xffffffffU

/* The caller's arrays, which are copied. Vertex i of the arrays is vertex i of the mesh. A stride
 * is the bytes from one vertex to the next; nothing needs to be aligned. */
typedef struct brz_mesh_def {
    brz_stamp stamp;
    const void *positions;     /* three floats a vertex, m */
    const void *normals;       /* three floats a vertex [none: worked out, keeping sharp edges] */
    const void *uvs;           /* two floats a vertex [none] */
    const void *colors;        /* four bytes a vertex, RGBA [none] */
    const void *indices;       /* three a triangle [none: every three vertices are a triangle] */
    const uint32_t *materials; /* an id for each triangle [none: `material` for all] */
    uint32_t vertex_count;
    uint32_t index_count;     /* 0 without indices; 5 million triangles at most */
    uint32_t index_size;      /* bytes, 2 or 4 [4] */
    uint32_t position_stride; /* 12 or more [12] */
    uint32_t normal_stride;   /* 12 or more [12] */
    uint32_t uv_stride;       /* 8 or more [8] */
    uint32_t color_stride;    /* 4 or more [4] */
    uint32_t material;        /* the caller's own id for a render material [0] */
    /* These three follow the surface through repair, fracture and dents. */
    const void *tangents;      /* four floats a vertex: the way that u grows, then 1 or -1, the sign
                                  of the bitangent. All zero has it worked out from the UVs [none] */
    const void *second_uvs;    /* two floats a vertex, as for a light map [none] */
    const void *user_floats;   /* `user_float_count` a vertex, blended linearly [none] */
    uint32_t tangent_stride;   /* 16 or more [16] */
    uint32_t second_uv_stride; /* 8 or more [8] */
    uint32_t user_stride;      /* at least 4 for each float [0: tightly packed] */
    uint32_t user_float_count; /* 1 to 4 [4] */
    brz_bool color_cut_faces;  /* cut faces take the colour of the surface beside them [0: white] */
    uint32_t reserved;
} brz_mesh_def;

BRZ_API void brz_mesh_def_init(brz_mesh_def *def, size_t size);
static inline brz_mesh_def brz_mesh_def_default(void) {
    brz_mesh_def def;
    brz_mesh_def_init(&def, sizeof def);
    return def;
}

/* The mesh need not be closed or clean. Its triangles are put in order of material. */
BRZ_API brz_status brz_mesh_create(brz_world *world, const brz_mesh_def *def, brz_mesh *mesh);

/* Primitives about the origin, with normals and UVs, and sizes in metres. As in Bullet, a cone
 * points along +axis, and a capsule's height is that between the centres of its ends. */
BRZ_API brz_status brz_mesh_create_box(brz_world *world, brz_vec3 half_extents, uint32_t material,
                                       brz_mesh *mesh);
BRZ_API brz_status brz_mesh_create_sphere(brz_world *world, float radius, uint32_t material,
                                          brz_mesh *mesh);
BRZ_API brz_status brz_mesh_create_cylinder(brz_world *world, float radius, float height,
                                            brz_axis axis, uint32_t material, brz_mesh *mesh);
BRZ_API brz_status brz_mesh_create_cone(brz_world *world, float radius, float height, brz_axis axis,
                                        uint32_t material, brz_mesh *mesh);
BRZ_API brz_status brz_mesh_create_capsule(brz_world *world, float radius, float height,
                                           brz_axis axis, uint32_t material, brz_mesh *mesh);
/* The convex hull of points that do not all lie in one plane. */
BRZ_API brz_status brz_mesh_create_hull(brz_world *world, const brz_vec3 *points, uint32_t count,
                                        uint32_t material, brz_mesh *mesh);

/* One mesh out of `count`, each scaled (a negative scale mirrors) and then posed. `poses` and
 * `scales` may be null. */
BRZ_API brz_status brz_mesh_merge(brz_world *world, const brz_mesh *meshes, const brz_pose *poses,
                                  const brz_vec3 *scales, uint32_t count, brz_mesh *merged);

/* A run of triangles that are drawn with one material. */
typedef struct brz_mesh_range {
    uint32_t first_index;
    uint32_t index_count;
    uint32_t material; /* the caller's own id for a render material */
    brz_bool is_cut;   /* these faces were made by breaking, or added by repair */
} brz_mesh_range;

/* A mesh's arrays, tightly packed. They stay valid for as long as the mesh does. */
typedef struct brz_mesh_view {
    const brz_vec3 *positions; /* m */
    const brz_vec3 *normals;   /* of unit length; never null */
    const float *uvs;          /* two a vertex, or null */
    const uint8_t *colors;     /* RGBA, four a vertex, or null */
    const uint32_t *indices;   /* three a triangle, counter-clockwise seen from outside */
    const brz_mesh_range *ranges;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t range_count;
    brz_vec3 low, high; /* bounds, m */
    uint32_t reserved;
    const float *tangents;         /* four a vertex, or null; bitangent = cross(normal, xyz) * w */
    const float *second_uvs;       /* two a vertex, or null */
    const float *user_floats;      /* four a vertex, padded with zeros, or null */
    const uint32_t *piece_indices; /* one a vertex, from brz_rigid_pack_meshes(); else null */
} brz_mesh_view;

BRZ_API brz_status brz_mesh_get_view_sized(brz_world *world, brz_mesh mesh, brz_mesh_view *view,
                                           size_t size);
static inline brz_status brz_mesh_get_view(brz_world *world, brz_mesh mesh, brz_mesh_view *view) {
    return brz_mesh_get_view_sized(world, mesh, view, sizeof *view);
}

/* What becomes of a shell that has holes or no thickness. */
typedef enum brz_open_shells {
    BRZ_OPEN_SHELLS_AUTO = 0,   /* capped where that encloses a real volume, else thickened */
    BRZ_OPEN_SHELLS_CAP = 1,    /* capped, unless that encloses nothing at all */
    BRZ_OPEN_SHELLS_THICKEN = 2 /* thickened behind its faces */
} brz_open_shells;

typedef struct brz_repair_def {
    brz_stamp stamp;
    brz_open_shells open_shells; /* [BRZ_OPEN_SHELLS_AUTO] */
    float thickness;             /* m, of thickened shells; 0 for 1% of the shell's diagonal [0] */
    float gap;                   /* the widest that is welded, as a share of the mesh's diagonal,
                                    0 to 0.1 [0.0001] */
    uint32_t reserved;
} brz_repair_def;

BRZ_API void brz_repair_def_init(brz_repair_def *def, size_t size);
static inline brz_repair_def brz_repair_def_default(void) {
    brz_repair_def def;
    brz_repair_def_init(&def, sizeof def);
    return def;
}

/* A closed copy of the mesh. Whatever needs a solid repairs its mesh with the defaults, so call
 * this only to choose otherwise, or to see the result. `def` may be null. */
BRZ_API brz_status brz_mesh_repair(brz_world *world, brz_mesh mesh, const brz_repair_def *def,
                                   brz_mesh *repaired);

/* The solid that a mesh stands for, and what it took to make it. */
typedef struct brz_mesh_report {
    double volume;        /* m^3; space that shells share counts once */
    double shared_volume; /* m^3 by which the sum of the shells' volumes is larger */
    brz_dvec3 centre;     /* of mass, m */
    brz_dvec3 inertia[3]; /* rows of the tensor about the centre, kg m^2 at 1 kg/m^3 */
    uint32_t shells;      /* closed surfaces, cavities included */
    uint32_t cavities;
    uint32_t islands;            /* sets of shells that touch or cross */
    uint32_t open_edges;         /* in the source, once equal positions are joined */
    uint32_t joined_vertices;    /* at the same position as another; no fault */
    uint32_t welded_vertices;    /* moved to close a gap */
    uint32_t dropped_triangles;  /* repeated, or with no extent */
    uint32_t flipped_triangles;  /* turned to face outward */
    uint32_t t_junctions;        /* edges split at a neighbour's vertex */
    uint32_t non_manifold_edges; /* with more than two triangles, which were paired off */
    uint32_t capped_holes;
    uint32_t thickened_shells;
    uint32_t added_triangles; /* in caps, backs and rims, and from splitting */
    brz_bool changed;         /* the solid's surface differs from the source's */
} brz_mesh_report;

/* For a mesh from brz_mesh_repair(), this tells of that repair. */
BRZ_API brz_status brz_mesh_get_report_sized(brz_world *world, brz_mesh mesh,
                                             brz_mesh_report *report, size_t size);
static inline brz_status brz_mesh_get_report(brz_world *world, brz_mesh mesh,
                                             brz_mesh_report *report) {
    return brz_mesh_get_report_sized(world, mesh, report, sizeof *report);
}

/* Gives up the caller's handle. The mesh itself lasts until nothing uses it. */
BRZ_API brz_status brz_mesh_destroy(brz_world *world, brz_mesh mesh);

#endif
