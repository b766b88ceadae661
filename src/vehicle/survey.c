/* Names and properties come first, then the tree, then where things lie. */
#include "vehicle/survey.h"

#include "geometry/triangles.h"
#include "vehicle/joined_wheels.h"

#define NONE BRZ_NODE_NONE

/* The property that overrides a node's name. */
#define ROLE_PROPERTY "vehicle"

/* Shares of the bodywork's size. A coach's wheel is a tenth of it; a thing half its size that lies
 * apart is no spare part. */
#define LEAST_FITTING 0.05
#define LEAST_BUILDING 0.5

typedef struct Survey {
    const Model *model;
    NodeUse *uses;
    uint32_t count;
} Survey;

const char *brz_node_role_name(NodeRole role) {
    static const char *const names[] = {"none", "body",     "wheel",  "hub",  "light",
                                        "pane", "hood",     "trunk",  "door", "bumper",
                                        "part", "collider", "skipped"};
    return names[role];
}

static double size_of(Box box) {
    return box.low.x <= box.high.x ? v3_length(box_extent(box)) : 0;
}

static bool holds(Box outer, Box inner) {
    Box roomy = box_expand(outer, 0.03 * size_of(outer));
    return size_of(outer) > 0 && v3_distance(box_nearest(roomy, inner.low), inner.low) == 0 &&
           v3_distance(box_nearest(roomy, inner.high), inner.high) == 0;
}

static bool is_leader(const Survey *survey, uint32_t node) {
    return survey->uses[node].leader == node;
}

static bool is_glass(NodeRole role) {
    return role == ROLE_LIGHT || role == ROLE_PANE;
}

/* ROLE_NONE if the node has no such property, or none that makes sense. */
static NodeRole role_by_property(const ModelNode *node, NodeUse *use) {
    const char *value = brz_find_property(node, ROLE_PROPERTY);
    if (!value) {
        return ROLE_NONE;
    }
    NodeRole role =
        brz_keys_match(value, "part") ? ROLE_OTHER_PART : brz_read_node_name(value).role;
    if (role == ROLE_NONE) {
        use->note = "its property \"" ROLE_PROPERTY "\" is none of body, wheel, hub, light, pane, "
                    "hood, trunk, door, bumper, part, collider and ignore";
    }
    return role;
}

/* Whether a node whose own name says `role` is a share of what is above it. */
static bool follows(NodeRole role, NodeRole above) {
    if (role == ROLE_NONE || role == above) {
        return true;
    }
    if (above == ROLE_WHEEL) {
        return role == ROLE_HUB;
    }
    if (above == ROLE_LIGHT) {
        return role == ROLE_PANE;
    }
    return role_is_part(above) && (role == ROLE_BODY || role_is_part(role));
}

static void inherit(const Survey *survey, uint32_t index, bool is_stated) {
    const ModelNode *parent = &survey->model->nodes.items[survey->model->nodes.items[index].parent];
    const NodeUse *above = &survey->uses[survey->model->nodes.items[index].parent];
    NodeUse *use = &survey->uses[index];
    bool is_list = !parent->mesh && brz_read_node_name(parent->name).is_plural;
    use->part = role_is_part(above->role) && !is_list ? above->leader : above->part;
    if (is_stated || use->role == ROLE_COLLIDER || above->role == ROLE_NONE ||
        above->role == ROLE_BODY || above->role == ROLE_HUB) {
        return;
    }
    if (above->role == ROLE_COLLIDER || above->role == ROLE_SKIPPED) {
        use->role = above->role;
        use->note = above->note;
    } else if (is_list) {
        use->role = use->role == ROLE_NONE ? above->role : use->role;
    } else if (follows(use->role, above->role)) {
        use->role = above->role;
        use->leader = above->leader;
    }
}

static void read_node(const Survey *survey, uint32_t index, double whole_size) {
    const ModelNode *node = &survey->model->nodes.items[index];
    NodeUse *use = &survey->uses[index];
    *use =
        (NodeUse){.leader = index, .part = NONE, .bounds = brz_node_bounds(survey->model, index)};
    use->role = role_by_property(node, use);
    bool is_stated = use->role != ROLE_NONE;
    if (!is_stated) {
        NameReading name = brz_read_node_name(node->name);
        use->role = node->use == BRZ_NODE_COLLIDER ? ROLE_COLLIDER : name.role;
        /* "four_door_sedan" is no door. */
        bool is_piece = use->role > ROLE_BODY && use->role < ROLE_COLLIDER;
        if (is_piece && !(name.is_plural && (!node->mesh || use->role == ROLE_WHEEL)) &&
            size_of(brz_subtree_bounds(survey->model, index)) > 0.7 * whole_size) {
            use->role = ROLE_BODY;
        }
    }
    if (use->role == ROLE_SKIPPED) {
        use->note = is_stated ? NULL : "its name marks it as no share of the whole vehicle";
    }
    if (node->use == BRZ_NODE_LOD && !is_stated) {
        use->role = ROLE_SKIPPED;
        use->note = "it is a coarser level of detail";
    } else if (node->parent != NONE) {
        inherit(survey, index, is_stated);
    }
    if (use->leader != index) {
        NodeUse *leader = &survey->uses[use->leader];
        leader->bounds = box_union(leader->bounds, use->bounds);
    }
}

/* Gives a role to nameless meshes, and takes it from what has nothing to show. */
static void settle_empty_nodes(const Survey *survey) {
    for (uint32_t i = 0; i < survey->count; i++) {
        const ModelNode *node = &survey->model->nodes.items[i];
        NodeUse *use = &survey->uses[i];
        bool is_marker = !node->mesh && size_of(brz_subtree_bounds(survey->model, i)) == 0 &&
                         is_leader(survey, i) && !brz_read_node_name(node->name).is_plural;
        if (size_of(use->bounds) > 0) {
            use->role = use->role == ROLE_NONE ? ROLE_BODY : use->role;
        } else if (node->mesh) {
            *use = (NodeUse){ROLE_SKIPPED, i, NONE, 0, box_empty(), "its mesh has no extent"};
        } else if (is_marker &&
                   (use->role == ROLE_LIGHT || use->role == ROLE_WHEEL || use->role == ROLE_HUB)) {
            use->role = use->role == ROLE_WHEEL ? ROLE_HUB : use->role;
            use->bounds = (Box){node->model_pose.position, node->model_pose.position};
        } else {
            use->role = ROLE_NONE;
        }
    }
}

/* The largest leader that holds the node and has a role that `accepts` it, or NONE. */
static uint32_t find_holder(const Survey *survey, uint32_t index,
                            bool (*accepts)(NodeRole holder, NodeRole held)) {
    const NodeUse *use = &survey->uses[index];
    uint32_t best = NONE;
    double best_size = size_of(use->bounds);
    for (uint32_t i = 0; i < survey->count; i++) {
        const NodeUse *other = &survey->uses[i];
        if (accepts(other->role, use->role) && is_leader(survey, i) && i != index &&
            size_of(other->bounds) >= best_size && holds(other->bounds, use->bounds)) {
            best = i;
            best_size = size_of(other->bounds);
        }
    }
    return best;
}

static bool absorbs(NodeRole holder, NodeRole held) {
    return (holder == ROLE_WHEEL && (held == ROLE_WHEEL || held == ROLE_HUB)) ||
           (role_is_part(holder) && holder == held) || (holder == ROLE_LIGHT && held == ROLE_PANE);
}

static bool carries(NodeRole holder, NodeRole held) {
    return role_is_part(holder) && is_glass(held);
}

/* A rim joins its tyre and a handle its door, also where the file does not nest them. */
static void join_by_place(const Survey *survey) {
    for (uint32_t i = 0; i < survey->count; i++) {
        bool may_join = is_leader(survey, i) && survey->uses[i].role > ROLE_BODY &&
                        survey->uses[i].role < ROLE_COLLIDER;
        uint32_t holder = may_join ? find_holder(survey, i, absorbs) : NONE;
        for (uint32_t k = 0; holder != NONE && k < survey->count; k++) {
            NodeUse *use = &survey->uses[k];
            if (use->leader == i) {
                use->leader = holder;
                use->role = survey->uses[holder].role;
            }
            use->part = use->part == i ? holder : use->part;
        }
    }
}

static uint32_t part_named_by(const Survey *survey, const char *collider) {
    const ModelNode *nodes = survey->model->nodes.items;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < survey->count; i++) {
        if (role_is_part(survey->uses[i].role) && is_leader(survey, i) &&
            (best == NONE || brz_name_length(nodes[i].name) > brz_name_length(nodes[best].name)) &&
            brz_collider_names_part(collider, nodes[i].name)) {
            best = i;
        }
    }
    return best;
}

static void find_owners(const Survey *survey) {
    for (uint32_t i = 0; i < survey->count; i++) {
        NodeUse *use = &survey->uses[i];
        bool is_owned = use->part != NONE && role_is_part(survey->uses[use->part].role);
        if (use->role == ROLE_COLLIDER && !is_owned) {
            use->part = part_named_by(survey, survey->model->nodes.items[i].name);
        } else if (is_glass(use->role) && !is_owned) {
            use->part = is_leader(survey, i) ? find_holder(survey, i, carries) : NONE;
        } else if (use->role != ROLE_COLLIDER && !is_glass(use->role)) {
            use->part = NONE;
        }
    }
}

static void demote(const Survey *survey, uint32_t leader, const char *note) {
    for (uint32_t i = 0; i < survey->count; i++) {
        NodeUse *use = &survey->uses[i];
        if (use->leader == leader) {
            use->role = survey->model->nodes.items[i].mesh ? ROLE_BODY : ROLE_NONE;
            use->leader = i;
            use->bounds = brz_node_bounds(survey->model, i);
            use->note = note;
        }
    }
}

/* Whether there is bodywork well beyond it on all six sides, as there is for a steering wheel. */
static bool is_in_cabin(Box wheel, Box bodywork) {
    return box_holds(bodywork, box_expand(wheel, 0.15 * size_of(wheel)));
}

/* Hubs count only where there is a wheel to copy, and fewer wheels than hubs. */
static void check_wheels(const Survey *survey) {
    Box bodywork = brz_bodywork_bounds(survey->model, survey->uses);
    uint32_t wheels = 0;
    uint32_t hubs = 0;
    bool has_set = false;
    for (uint32_t i = 0; i < survey->count; i++) {
        NodeUse *use = &survey->uses[i];
        hubs += use->role == ROLE_HUB;
        if (use->role != ROLE_WHEEL || !is_leader(survey, i)) {
            continue;
        }
        Box set[MOST_JOINED_WHEELS];
        const ModelNode *node = &survey->model->nodes.items[i];
        use->wheel_count = brz_find_joined_wheels(survey->model, survey->uses, i, set);
        has_set |= use->wheel_count > 0;
        if (use->wheel_count > 0) {
            wheels += use->wheel_count;
        } else if (!brz_is_round(use->bounds)) {
            demote(survey, i, "it is not round, so it is no single wheel");
        } else if (is_in_cabin(use->bounds, bodywork) && !brz_find_property(node, ROLE_PROPERTY)) {
            demote(survey, i, "it lies inside the body, so it is no road wheel");
        } else {
            wheels++;
        }
    }
    for (uint32_t i = 0; (has_set || wheels == 0 || wheels >= hubs) && i < survey->count; i++) {
        if (survey->uses[i].role == ROLE_HUB) {
            demote(survey, i, NULL);
        }
    }
}

static bool is_bodywork(NodeRole role) {
    return role == ROLE_BODY || role == ROLE_PANE || role_is_part(role);
}

/* Whether the box touches the core, or is a large panel that lies squarely on it with a small gap,
 * as a roof does on its windows. */
static bool rests_on(Box core, Box box) {
    Vec3 centre = box_centre(box);
    Vec3 nearest = box_nearest(core, centre);
    int within = (nearest.x == centre.x) + (nearest.y == centre.y) + (nearest.z == centre.z);
    return box_overlaps(core, box) || (within >= 2 && size_of(box) > 0.2 * size_of(core) &&
                                       box_overlaps(box_expand(core, 0.02 * size_of(core)), box));
}

/* Files for games keep spare bits beside the vehicle. */
static void skip_strays(const Survey *survey) {
    Box core = box_empty();
    for (uint32_t i = 0; i < survey->count; i++) {
        const NodeUse *use = &survey->uses[i];
        core = use->role == ROLE_BODY && size_of(use->bounds) > size_of(core) ? use->bounds : core;
    }

    for (double size = 0; size_of(core) > size;) {
        size = size_of(core);
        for (uint32_t i = 0; i < survey->count; i++) {
            const NodeUse *use = &survey->uses[i];
            if (is_bodywork(use->role) && rests_on(core, use->bounds)) {
                core = box_union(core, use->bounds);
            }
        }
    }
    for (uint32_t i = 0; i < survey->count; i++) {
        NodeUse *use = &survey->uses[i];
        /* A mirror or an aerial may float a little way off. */
        bool is_near = box_overlaps(core, use->bounds) ||
                       holds(box_expand(core, 0.03 * size_of(core)), use->bounds);
        if (use->role == ROLE_BODY && !is_near &&
            !brz_find_property(&survey->model->nodes.items[i], ROLE_PROPERTY)) {
            use->role = ROLE_SKIPPED;
            use->note = "it lies apart from the body";
        }
    }
}

/* A town has doors, lamps and even wheels too, but they are tiny beside it, or it is in many parts
 * that lie apart. A mill has one wheel, and a house a door and a hatch. */
static bool looks_like_vehicle(const Survey *survey) {
    double size = size_of(brz_bodywork_bounds(survey->model, survey->uses));
    uint32_t seen[ROLE_SKIPPED + 1] = {0};
    Box wheels = box_empty();
    for (uint32_t i = 0; i < survey->count; i++) {
        const NodeUse *use = &survey->uses[i];
        bool is_stray =
            use->role == ROLE_SKIPPED && survey->model->nodes.items[i].use == BRZ_NODE_DRAWN;
        double least = is_stray ? LEAST_BUILDING : use->role == ROLE_HUB ? 0 : LEAST_FITTING;
        if (is_leader(survey, i) && (is_stray || use->role != ROLE_SKIPPED) &&
            size_of(use->bounds) >= least * size) {
            seen[use->role] += use->wheel_count > 0 ? use->wheel_count : 1;
            wheels = use->role == ROLE_WHEEL || use->role == ROLE_HUB
                         ? box_union(wheels, use->bounds)
                         : wheels;
        }
    }
    int kinds = !!seen[ROLE_HOOD] + !!seen[ROLE_TRUNK] + !!seen[ROLE_DOOR] + !!seen[ROLE_BUMPER];
    bool has_panel = seen[ROLE_HOOD] + seen[ROLE_BUMPER] > 0;
    bool rolls =
        seen[ROLE_WHEEL] > 0 &&
        (has_panel || (seen[ROLE_WHEEL] + seen[ROLE_HUB] >= 2 && size_of(wheels) > 0.25 * size));
    return seen[ROLE_BODY] > 0 && seen[ROLE_SKIPPED] < 2 && (rolls || (has_panel && kinds >= 2));
}

bool brz_survey_vehicle(const Model *model, NodeUse *uses) {
    Survey survey = {model, uses, model->nodes.count};
    double whole_size = size_of(brz_subtree_bounds(model, NONE));
    for (uint32_t i = 0; i < survey.count; i++) {
        read_node(&survey, i, whole_size);
    }
    settle_empty_nodes(&survey);
    join_by_place(&survey);
    skip_strays(&survey);
    check_wheels(&survey);
    find_owners(&survey);
    skip_strays(&survey); /* what was no wheel may be one */
    return looks_like_vehicle(&survey);
}

Box brz_bodywork_bounds(const Model *model, const NodeUse *uses) {
    Box bounds = box_empty();
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        bounds = is_bodywork(uses[i].role) ? box_union(bounds, uses[i].bounds) : bounds;
    }
    return bounds;
}

Vec3 brz_guess_forward(const Model *model, const NodeUse *uses, Vec3 up) {
    Box body = brz_bodywork_bounds(model, uses);
    Vec3 votes = v3(0, 0, 0);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (uses[i].role != ROLE_NONE && uses[i].role != ROLE_SKIPPED) {
            int end = brz_read_node_name(model->nodes.items[i].name).end;
            votes = v3_add_scaled(votes, v3_sub(box_centre(uses[i].bounds), box_centre(body)), end);
        }
    }
    /* A vehicle is longer than it is wide; a tie goes to z, as in glTF. */
    int best = -1;
    for (int axis = 2; axis >= 0; axis--) {
        if (fabs(v3_at(up, axis)) < 0.5 &&
            (best < 0 || v3_at(box_extent(body), axis) > v3_at(box_extent(body), best))) {
            best = axis;
        }
    }
    return v3_scale(v3_axis(best), v3_at(votes, best) < 0 ? -1 : 1);
}
