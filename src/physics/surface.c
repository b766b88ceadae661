/* The materials of bodies and their parts, and how two of them combine in a contact. */
#include "physics/records.h"

void brz_set_body_material(Physics *physics, Body *body, Material *material) {
    Material *before = body->material;
    body->material = retain_material(material);
    brz_release_material(physics, before);
    /* For the host to read, and for an engine that cannot ask us about each contact. */
    if (material && body->is_made && !body->is_hosts) {
        Surface surface = {material->def.friction, material->def.restitution};
        physics->backend->set_surface(physics->engine, body, surface);
    }
}

/* The place of the first override with this tag or a higher one. */
static uint32_t find_override(const Body *body, uint32_t tag) {
    uint32_t at = 0;
    for (uint32_t span = body->override_count; span > 0; span /= 2) {
        while (at + span <= body->override_count && body->overrides[at + span - 1].tag < tag) {
            at += span;
        }
    }
    return at;
}

brz_status brz_set_part_material(Physics *physics, Body *body, uint32_t tag, Material *material) {
    uint32_t at = find_override(body, tag);
    uint32_t count = body->override_count;
    if (at == count || body->overrides[at].tag != tag) {
        PartMaterial *grown = NEW_ARRAY(physics->context, PartMaterial, count + 1);
        if (!grown) {
            return BRZ_ERROR_MEMORY;
        }
        for (uint32_t i = 0; i < count; i++) {
            grown[i + (i >= at)] = body->overrides[i];
        }
        grown[at].tag = tag;
        brz_free(physics->context, body->overrides);
        body->overrides = grown;
        body->override_count++;
    }
    Material *before = body->overrides[at].material;
    body->overrides[at].material = retain_material(material);
    brz_release_material(physics, before);
    return BRZ_OK;
}

Material *brz_part_override(const Body *body, uint32_t tag) {
    uint32_t at = find_override(body, tag);
    bool is_there = at < body->override_count && body->overrides[at].tag == tag;
    return is_there ? body->overrides[at].material : NULL;
}

static Material *material_of_leaf(const Body *body, uint32_t leaf) {
    if (!body) {
        return NULL;
    }
    Material *material =
        body->override_count ? brz_part_override(body, tag_of_leaf(body, leaf)) : NULL;
    const Shape *shape = body->shape;
    if (!material && shape && shape->has_materials && leaf < shape->leaf_count) {
        material = part_of_leaf(shape, leaf)->material;
    }
    return material ? material : body->material;
}

Material *brz_part_material(const Body *body, uint32_t tag) {
    const Shape *shape = body->shape;
    if (!shape) {
        return material_of_leaf(body, tag);
    }
    uint32_t at = brz_first_with_tag(shape, tag);
    bool is_there = at < shape->leaf_count && shape->by_tag[at].tag == tag;
    return is_there ? material_of_leaf(body, shape->by_tag[at].leaf) : body->material;
}

typedef struct Claim {
    double value, importance;
} Claim;

static double decide(const Claim claims[2], double if_equal) {
    if (claims[0].importance == claims[1].importance) {
        return if_equal;
    }
    return claims[claims[1].importance > claims[0].importance].value;
}

bool brz_engine_mix(Body *const bodies[2], const uint32_t leaves[2], const Surface own[2],
                    Surface *mixed) {
    Claim friction[2];
    Claim restitution[2];
    bool has_material = false;
    for (int side = 0; side < 2; side++) {
        const Material *material = material_of_leaf(bodies[side], leaves[side]);
        if (!material) {
            friction[side] = (Claim){larger(own[side].friction, 0), 0};
            restitution[side] = (Claim){own[side].restitution, 0};
            continue;
        }
        const brz_material_def *def = &material->def;
        friction[side] = (Claim){def->friction, def->friction_importance};
        restitution[side] =
            (Claim){def->restitution, larger(def->restitution_importance, def->high_priority)};
        has_material = true;
    }
    mixed->friction = decide(friction, sqrt(friction[0].value * friction[1].value));
    mixed->restitution = decide(restitution, larger(restitution[0].value, restitution[1].value));
    return has_material;
}
