/* Where the pieces of a dying prop appear. This decides, and changes nothing in the world. */
#include "prop/prop.h"

#include "geometry/model/skin.h"

/* A part's chance is its share of the volume. */
static const KitPart *pick_alive_part(const Kit *kit, Random *random) {
    const KitPart *picked = &kit->alive;
    double left = random_unit(random) * kit->alive.mass.mass;
    for (uint32_t i = 0; kit->is_assembled && left >= 0 && i < kit->parts.count; i++) {
        if (kit->nodes.items[kit->parts.items[i].node].is_alive) {
            picked = &kit->parts.items[i];
            left -= picked->mass.mass;
        }
    }
    return picked;
}

brz_status brz_point_in_prop(const Prop *prop, Random *random, Vec3 *point) {
    const KitPart *part = pick_alive_part(prop->kit, random);
    Solid *solid;
    TRY(brz_make_solid(prop->kit->context, part->mesh, &solid));
    Vec3 local = {0};
    bool is_inside = false;
    for (int attempt = 0; !is_inside && attempt < 64; attempt++) {
        local = random_in_box(random, solid->bounds);
        is_inside = brz_solid_contains(solid, local);
    }
    if (!is_inside) {
        /* So thin a thing is as good as its surface. */
        const uint32_t *corners =
            &solid->triangles[3 * random_below(random, solid->triangle_count)];
        local =
            v3_lerp(v3_widen(solid->points[corners[0]]), v3_widen(solid->points[corners[1]]), 0.5);
        local = v3_lerp(local, v3_widen(solid->points[corners[2]]), 1.0 / 3);
    }
    *point = v3_scale(pose_apply(part->pose, local), prop->def.scale);
    return BRZ_OK;
}

/* A point on a circle is the cosine and sine of half of an even random angle. */
static Quat random_turn(Random *random, uint32_t axes) {
    Quat turn = quat_identity();
    for (int axis = 0; axis < 3; axis++) {
        if (axes & 1U << axis) {
            Vec3 way = random_direction(random);
            Vec3 about = v3_scale(v3_axis(axis), way.x);
            turn = quat_mul(turn, quat_normalize((Quat){about.x, about.y, about.z, way.y + 1e-30}));
        }
    }
    return turn;
}

static bool is_taken(const Occupant *places, uint32_t count, Vec3 point) {
    for (uint32_t i = 0; i < count; i++) {
        if (places[i].rank != RANK_PARTICLE && brz_occupant_contains(&places[i], point)) {
            return true;
        }
    }
    return false;
}

/* Tries for a spot that no lasting piece before it has taken. */
static brz_status scatter(const Prop *prop, const KitPart *part, Random *random, Occupant *places,
                          uint32_t index) {
    Occupant *place = &places[index];
    double variation = part->traits.size_variation;
    place->scale *= random_between(random, 1 - variation, 1 + variation);
    place->pose.rotation = quat_mul(part->pose.rotation, random_turn(random, part->traits.axes));
    Vec3 centre;
    int attempts = 0;
    do {
        TRY(brz_point_in_prop(prop, random, &centre));
    } while (++attempts < 16 && is_taken(places, index < 256 ? index : 256, centre));
    Vec3 offset = quat_rotate(place->pose.rotation, v3_scale(part->mass.centre, place->scale));
    place->pose.position = v3_sub(centre, offset);
    return BRZ_OK;
}

static Pose fixed_pose(const Prop *prop, const KitPart *part) {
    const KitNode *node = &prop->kit->nodes.items[part->node];
    if (node->bone == NONE && (node->is_dead || !prop->joints)) {
        return part->pose;
    }
    const Model *model = prop->kit->models.items[0];
    Affine posed =
        brz_posed_node(model, node->bone == NONE ? node->index : node->bone, prop->joints);
    Vec3 scale;
    Pose pose = brz_affine_split(&posed, &scale);
    if (node->bone != NONE) {
        pose.rotation = quat_mul(pose.rotation, part->along_bone);
    }
    return pose;
}

brz_status brz_lay_out_pieces(Prop *prop, Random *random, PropPiece *pieces, Occupant *places) {
    const Kit *kit = prop->kit;
    double density = brz_density_of_prop(prop);
    uint32_t count = 0;
    /* Generic pieces come last, to fit among the others. */
    for (uint32_t i = 0; i < 2 * kit->parts.count; i++) {
        KitPart *part = &kit->parts.items[i < kit->parts.count ? i : i - kit->parts.count];
        bool is_generic = part->traits.copies > 0;
        uint32_t copies = i < kit->parts.count ? !is_generic : part->traits.copies;
        brz_prop_role role = role_of_part(kit, part, prop->def.all_entities);
        for (uint32_t k = 0; k < copies; k++, count++) {
            places[count] = (Occupant){.collider = part->collider,
                                       .pose = pose_scaled(fixed_pose(prop, part), prop->def.scale),
                                       .scale = prop->def.scale,
                                       .rank = role == BRZ_PROP_REMAIN   ? RANK_REMAIN
                                               : role == BRZ_PROP_ENTITY ? RANK_ENTITY
                                                                         : RANK_PARTICLE};
            TRY(is_generic ? scatter(prop, part, random, places, count) : BRZ_OK);
            pieces[count] =
                (PropPiece){.prop = prop,
                            .part = part,
                            .role = role,
                            .scale = places[count].scale,
                            .mass = part_mass(part, density) * cube(places[count].scale)};
        }
    }
    return BRZ_OK;
}
