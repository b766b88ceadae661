/* A kit is all that is worked out from a prop's models: the role of each node, its mesh, collider
 * and inertia, and what is wrong. It needs no physics, and all props of those models share it. */
#ifndef BRZ_PROP_KIT_H
#define BRZ_PROP_KIT_H

#include "geometry/collider.h"
#include "geometry/model/model.h"
#include "physics/body.h"

#include <brisance/prop.h>

#define NONE BRZ_NODE_NONE

enum { EDGE_POINTS = 8, MAX_PROP_PIECES = 100000 };

/* A node's properties, parsed. Zero and null stand for those that it lacks. */
typedef struct Traits {
    double mass, density, size_variation;
    const char *surface, *bone;
    uint32_t copies;
    uint32_t axes; /* bit i: turned at random about local axis i */
    bool says_entity, is_entity;
} Traits;

/* Nodes are numbered through all the kit's models. */
typedef struct KitNode {
    Model *model;
    const ModelNode *source;
    uint32_t index;  /* in its model */
    uint32_t parent; /* or NONE */
    brz_prop_role role;
    uint32_t owner; /* of a collider, LOD or grab point; NONE for what is alive */
    uint32_t bone;  /* or NONE */
    uint32_t part;  /* or NONE */
    int level;      /* of a LOD */
    bool is_dead;   /* it comes from a dead model */
    bool is_two_handed;
    bool is_alive; /* its mesh is shown while the prop lives */
    Traits traits;
} KitNode;

/* What is alive, a remain or a piece. Lengths are the model's, and masses are at density 1. */
typedef struct KitPart {
    uint32_t node; /* NONE for what is alive, if that has no main */
    Traits traits;
    Pose pose; /* of the mesh, in the model */
    Mesh *mesh;
    ARRAY(Mesh *) lods;
    Collider *collider;
    MassProperties mass;
    Pose frame; /* of a body, in the mesh's coordinates */
    Vec3 moments;
    Quat along_bone;  /* turns x to the bone's direction, in the bone's coordinates */
    uint32_t surface; /* in Kit.surfaces */
    brz_vec3 edge_points[EDGE_POINTS];
    Shape *shape; /* at scale 1, made on first need */
} KitPart;

/* The names by which a part finds its physics material. Either may be null. */
typedef struct KitSurface {
    const char *named, *look;
} KitSurface;

typedef struct KitFault {
    brz_prop_fault_kind kind;
    uint32_t node;
    char *message;
    const char *remedy;
} KitFault;

typedef struct Kit {
    Context *context;
    ARRAY(Model *) models; /* the first is the one that is alive */
    ARRAY(KitNode) nodes;
    KitPart alive;
    ARRAY(uint32_t) alive_nodes;
    ARRAY(KitPart) parts;
    ARRAY(uint32_t) helpers; /* colliders and LODs */
    ARRAY(uint32_t) grabs;
    ARRAY(KitSurface) surfaces;
    ARRAY(KitFault) faults;
    uint32_t piece_count; /* with every generic copy */
    uint32_t users;
    bool is_assembled; /* what is alive is the pieces together */
} Kit;

/* kit.c */

/* Retains the models. Faults do not make this fail. */
brz_status brz_make_kit(Context *context, Model *const *models, uint32_t count, Kit **kit);
/* Its shapes have been released. Safe on null. */
void brz_free_kit(Kit *kit);
/* Of the part's mesh, in the model. */
Box brz_part_bounds(const KitPart *part);

static inline const char *kit_name(const Kit *kit, uint32_t node) {
    return node == NONE ? kit->models.items[0]->name : kit->nodes.items[node].source->name;
}

static inline bool is_dead_role(brz_prop_role role) {
    return role == BRZ_PROP_REMAIN || role == BRZ_PROP_ENTITY || role == BRZ_PROP_PARTICLE;
}

/* Whether it has a place of its own in the model. */
static inline bool is_fixed_piece(const Traits *traits) {
    return traits->copies == 0 && !traits->bone;
}

/* In kg at scale 1, where the whole has `density`. */
static inline double part_mass(const KitPart *part, double density) {
    const Traits *own = &part->traits;
    return own->mass > 0 ? own->mass
                         : part->mass.mass * (own->density > 0 ? own->density : density);
}

static inline Vec3 moments_of_part(const KitPart *part, double scale, double mass) {
    return v3_scale(part->moments, scale * scale * mass / part->mass.mass);
}

static inline brz_prop_role role_of_part(const Kit *kit, const KitPart *part, bool all_entities) {
    brz_prop_role role = kit->nodes.items[part->node].role;
    bool is_promoted = role == BRZ_PROP_PARTICLE && all_entities && !part->traits.says_entity;
    return is_promoted ? BRZ_PROP_ENTITY : role;
}

/* roles.c: fills the nodes' roles, owners and bones. */
brz_status brz_assign_roles(Kit *kit);
/* traits.c: parses the properties of a node that has its role. */
brz_status brz_read_traits(Kit *kit, uint32_t node);
/* part.c */
brz_status brz_prepare_dead_part(Arena *arena, Kit *kit, KitPart *part);
brz_status brz_prepare_alive_part(Arena *arena, Kit *kit);

/* faults.c */

/* The message is put after the node's name. */
brz_status brz_add_fault(Kit *kit, brz_prop_fault_kind kind, uint32_t node, const char *remedy,
                         const char *format, ...) PRINTF_LIKE(5);
bool brz_fault_is_error(brz_prop_fault_kind kind);

typedef struct Word {
    char letters[128];
} Word;

/* In lower case, with no separators and no ending such as ".001". */
Word brz_squeeze(const char *name);
/* Whether one letter added, dropped, changed or swapped with its neighbour makes them equal. */
bool brz_is_near_miss(const char *a, const char *b);

/* check.c */

/* Adds the faults that only the model check looks for. */
brz_status brz_check_kit(Kit *kit);
/* Adds one for each `surface` that names no material. */
brz_status brz_check_surfaces(Kit *kit, Physics *physics);

#endif
