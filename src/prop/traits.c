/* Parses the properties that an artist puts on a prop's nodes. */
#include "prop/kit.h"

#include <string.h>

typedef enum Trait { MASS, DENSITY, SURFACE, ENTITY, GENERIC, SIZEVAR, ROTAXES, BONE } Trait;

static const struct {
    const char *key;
    const char *remedy; /* for a value that makes no sense */
} known[] = {
    [MASS] = {"mass", "give kilograms, more than 0, with no unit: mass = 2.5"},
    [DENSITY] = {"density",
                 "give kilograms a cubic metre, more than 0, with no unit: density = 600"},
    [SURFACE] = {"surface", "give the name of a physics material: surface = wood"},
    [ENTITY] = {"entity", "give no value, or one of 1, 0, true and false"},
    [GENERIC] = {"generic", "give a whole number of copies, from 0 to 10000: generic = 8"},
    [SIZEVAR] = {"sizevar", "give a share from 0 to less than 1: sizevar = 0.3"},
    [ROTAXES] = {"rotaxes", "give one or more of the letters x, y and z: rotaxes = xz"},
    [BONE] = {"bone", "give the name of a bone: bone = forearm.L"},
};

static bool parse_axes(const char *text, uint32_t *axes) {
    *axes = 0;
    for (; *text; text++) {
        int axis = (*text | 32) - 'x';
        if (axis >= 0 && axis < 3) {
            *axes |= 1U << axis;
        } else if (!strchr(" \t,;+", *text)) {
            return false;
        }
    }
    return *axes != 0;
}

static bool parse_trait(Trait trait, const char *text, Traits *traits) {
    double number = 0;
    bool is_number = brz_parse_number(text, &number);
    bool is_amount = is_number && number > 1e-12 && number < 1e12;
    switch (trait) {
    case MASS:
        traits->mass = is_amount ? number : 0;
        return is_amount;
    case DENSITY:
        traits->density = is_amount ? number : 0;
        return is_amount;
    case SURFACE:
        traits->surface = *text ? text : NULL;
        return *text;
    case ENTITY:
        traits->says_entity = true;
        return brz_parse_flag(text, &traits->is_entity);
    case GENERIC:
        traits->copies = (uint32_t)clamp(number, 0, 10000);
        return is_number && traits->copies == number;
    case SIZEVAR:
        traits->size_variation = number;
        return is_number && number >= 0 && number < 1;
    case ROTAXES:
        return parse_axes(text, &traits->axes);
    case BONE:
        traits->bone = *text ? text : NULL;
        return *text;
    }
    return false;
}

/* A comma before exactly three digits is a point to some and a thousands mark to others. */
static bool is_ambiguous(const char *text) {
    size_t whole = strspn(text, "0123456789");
    return *text != '0' && whole >= 1 && whole <= 3 && text[whole] == ',' &&
           strspn(text + whole + 1, "0123456789") == 3 && !text[whole + 4];
}

static brz_status report_unknown(Kit *kit, uint32_t node, const char *key) {
    Word typed = brz_squeeze(key);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (brz_is_near_miss(typed.letters, known[i].key)) {
            return brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, node, "correct its spelling",
                                 "has an unknown property '%.60s', which is close to '%s'", key,
                                 known[i].key);
        }
    }
    return brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, node,
                         "props read mass, density, surface, entity, generic, sizevar, rotaxes and "
                         "bone; other properties do no harm",
                         "has an unknown property '%.60s'", key);
}

static bool suits_role(Trait trait, const KitNode *node) {
    if (node->role == BRZ_PROP_MAIN || node->role == BRZ_PROP_REMAIN) {
        return trait <= SURFACE;
    }
    if (node->role == BRZ_PROP_UNUSED) {
        return trait >= DENSITY && trait <= ENTITY;
    }
    return is_dead_role(node->role);
}

static brz_status read_property(Kit *kit, uint32_t index, const ModelProperty *property) {
    KitNode *node = &kit->nodes.items[index];
    size_t trait = 0;
    while (trait < COUNT_OF(known) && !brz_keys_match(property->key, known[trait].key)) {
        trait++;
    }
    if (trait == COUNT_OF(known)) {
        return node->source->mesh ? report_unknown(kit, index, property->key) : BRZ_OK;
    }
    if (!suits_role((Trait)trait, node)) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, index, "move it to a piece",
                             "has the property '%s', which does nothing there", known[trait].key);
    }
    if (trait <= DENSITY && is_ambiguous(property->value)) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_MALFORMED_PROPERTY, index,
                             "write thousands with no mark, and decimals with a point",
                             "has %s = '%s', whose comma can be read in two ways", known[trait].key,
                             property->value);
    }
    if (!parse_trait((Trait)trait, property->value, &node->traits)) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_MALFORMED_PROPERTY, index, known[trait].remedy,
                             "has %s = '%.60s', which makes no sense", known[trait].key,
                             property->value);
    }
    return BRZ_OK;
}

brz_status brz_read_traits(Kit *kit, uint32_t node) {
    KitNode *own = &kit->nodes.items[node];
    Traits *traits = &own->traits;
    if (own->parent != NONE && !kit->nodes.items[own->parent].source->mesh) {
        const Traits *group = &kit->nodes.items[own->parent].traits;
        *traits = (Traits){.density = group->density,
                           .surface = group->surface,
                           .says_entity = group->says_entity,
                           .is_entity = group->is_entity};
    }
    for (uint32_t i = 0; i < own->source->properties.count; i++) {
        TRY(read_property(kit, node, &own->source->properties.items[i]));
    }
    if (traits->copies > 0 && traits->bone) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_MALFORMED_PROPERTY, node, "remove one of them",
                             "has both 'generic' and 'bone', which each say where it appears");
    }
    if (traits->copies == 0 && (traits->axes || traits->size_variation > 0)) {
        return brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_PROPERTY, node, "add generic = 1 or more",
                             "has '%s', which does nothing without 'generic'",
                             traits->axes ? "rotaxes" : "sizevar");
    }
    return BRZ_OK;
}
