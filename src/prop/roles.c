/* Reads the names of a prop's nodes: what is alive, what remains, and what belongs to what. */
#include "prop/kit.h"

#include <stdio.h>
#include <string.h>

typedef struct Name {
    char text[256];
} Name;

static Name name_from(const char *text, size_t length) {
    Name name;
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)length, text);
    return name;
}

/* Without "_LOD0", which marks the full detail. */
static Name plain_name(const char *text) {
    size_t stem;
    return name_from(text, brz_name_lod(text, &stem) == 0 && stem > 0 ? stem : strlen(text));
}

static const char *find_grab_word(const Word *word) {
    const char *one = strstr(word->letters, "grabonehanded");
    return one ? one : strstr(word->letters, "grabtwohanded");
}

static brz_prop_role role_by_name(const Kit *kit, const KitNode *node) {
    const ModelNode *source = node->source;
    Name name = plain_name(source->name);
    Word word = brz_squeeze(source->name);
    if (find_grab_word(&word)) {
        return BRZ_PROP_GRAB;
    }
    if (source->use != BRZ_NODE_DRAWN) {
        brz_prop_role helper = source->use == BRZ_NODE_LOD ? BRZ_PROP_LOD : BRZ_PROP_COLLIDER;
        return source->mesh ? helper : BRZ_PROP_UNUSED;
    }
    if (source->joint != NONE && !source->mesh) {
        return BRZ_PROP_UNUSED;
    }
    if (brz_names_match(name.text, "main")) {
        return BRZ_PROP_MAIN;
    }
    if (brz_names_match(name.text, "remain")) {
        return BRZ_PROP_REMAIN;
    }
    /* An empty node that is called main or remain is a group of the meshes in it. */
    const KitNode *group = node->parent == NONE ? NULL : &kit->nodes.items[node->parent];
    if (group && !group->source->mesh && !brz_starts_with(word.letters, "remain") &&
        (group->role == BRZ_PROP_MAIN || group->role == BRZ_PROP_REMAIN)) {
        return group->role;
    }
    return source->mesh ? BRZ_PROP_PARTICLE : BRZ_PROP_UNUSED;
}

static bool is_piece(const KitNode *node) {
    return node->role == BRZ_PROP_PARTICLE || node->role == BRZ_PROP_ENTITY;
}

static bool has_geometry(const KitNode *node) {
    return node->source->mesh && (node->role == BRZ_PROP_MAIN || is_dead_role(node->role));
}

static uint32_t count_role(const Kit *kit, brz_prop_role role) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        count +=
            node->role == role && node->source->mesh && !(role == BRZ_PROP_MAIN && node->is_dead);
    }
    return count;
}

static bool lies_in_place(const KitNode *node) {
    return !node->is_dead && has_geometry(node) && is_fixed_piece(&node->traits);
}

/* The piece whose bounds hold all the others, or NONE. Pieces with bonds were baked, so no. */
static uint32_t find_enclosing(const Kit *kit) {
    Box all = box_empty();
    uint32_t largest = NONE;
    Box largest_bounds = {0};
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        if (lies_in_place(node)) {
            Box bounds = brz_node_bounds(node->model, node->index);
            all = box_union(all, bounds);
            if (is_piece(node) && !node->traits.says_entity &&
                v3_length(box_extent(bounds)) > v3_length(box_extent(largest_bounds))) {
                largest = i;
                largest_bounds = bounds;
            }
        }
    }
    Vec3 beyond = v3_sub(box_extent(all), box_extent(largest_bounds));
    double slack = 0.02 * v3_length(box_extent(largest_bounds));
    bool encloses = larger(beyond.x, larger(beyond.y, beyond.z)) <= slack;
    return encloses && kit->models.items[0]->bonds.count == 0 ? largest : NONE;
}

static brz_status choose_main(Kit *kit) {
    static const char remedy[] = "name the unbroken mesh 'main'";
    KitNode *nodes = kit->nodes.items;
    bool has_skin = false;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        has_skin |= lies_in_place(&nodes[i]) && nodes[i].source->influences;
    }
    if (has_skin || kit->models.count > 1) {
        for (uint32_t i = 0; i < kit->nodes.count; i++) {
            if (lies_in_place(&nodes[i]) && is_piece(&nodes[i]) &&
                (!has_skin || nodes[i].source->influences)) {
                nodes[i].role = BRZ_PROP_MAIN;
            }
        }
        if (count_role(kit, BRZ_PROP_MAIN) > 0) {
            return BRZ_OK;
        }
    }
    uint32_t enclosing = find_enclosing(kit);
    if (enclosing != NONE) {
        nodes[enclosing].role = BRZ_PROP_MAIN;
        bool is_alone = count_role(kit, BRZ_PROP_PARTICLE) + count_role(kit, BRZ_PROP_ENTITY) == 0;
        return brz_add_fault(kit, BRZ_PROP_FAULT_NO_MAIN, NONE, remedy,
                             "has no main, so '%.120s' is taken for it, as %s",
                             kit_name(kit, enclosing),
                             is_alone ? "there are no pieces" : "it encloses the others");
    }
    kit->is_assembled = true;
    return kit->models.items[0]->bonds.count > 0
               ? BRZ_OK
               : brz_add_fault(kit, BRZ_PROP_FAULT_NO_MAIN, NONE, remedy,
                               "has no main, so its pieces together are what is alive");
}

/* A mesh of the helper's own model: by its full name, or else a forgiving one. */
static uint32_t find_named(const Kit *kit, const KitNode *helper, const char *name) {
    Word word = brz_squeeze(name);
    uint32_t near = NONE;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        if (node->model != helper->model || (!has_geometry(node) && node->role != BRZ_PROP_MAIN)) {
            continue;
        }
        Name plain = plain_name(node->source->name);
        if (brz_keys_match(plain.text, name)) {
            return i;
        }
        if (near == NONE && strcmp(brz_squeeze(plain.text).letters, word.letters) == 0) {
            near = i;
        }
    }
    return near;
}

/* The name of the node that a helper's name points to, or "". */
static Name owner_name(const KitNode *node) {
    const char *name = node->source->name;
    Word word = brz_squeeze(name);
    size_t stem = 0;
    if (node->role == BRZ_PROP_GRAB) {
        return name_from(word.letters, (size_t)(find_grab_word(&word) - word.letters));
    }
    if (brz_starts_with(name, "ucx_")) {
        return plain_name(name + 4);
    }
    return name_from(name, node->role == BRZ_PROP_LOD && brz_name_lod(name, &stem) > 0 ? stem : 0);
}

static brz_status find_owner(Kit *kit, uint32_t index) {
    KitNode *nodes = kit->nodes.items;
    KitNode *node = &nodes[index];
    Name name = owner_name(node);
    uint32_t owner = *name.text ? find_named(kit, node, name.text) : NONE;
    char *number = strrchr(name.text, '_');
    if (owner == NONE && number && node->role == BRZ_PROP_COLLIDER &&
        !number[1 + strspn(number + 1, "0123456789.")]) {
        owner = find_named(kit, node, name_from(name.text, (size_t)(number - name.text)).text);
    }
    for (uint32_t up = node->parent; owner == NONE && up != NONE; up = nodes[up].parent) {
        owner = has_geometry(&nodes[up]) ? up : NONE;
    }
    if (owner == NONE && (*name.text || node->is_dead)) {
        node->role = BRZ_PROP_UNUSED;
        return brz_add_fault(kit, BRZ_PROP_FAULT_NAME, index,
                             "make it a child of its mesh, or put that mesh's name in its own",
                             "belongs to no mesh, and is left out");
    }
    node->owner = owner;
    return BRZ_OK;
}

static brz_status find_bone(Kit *kit, uint32_t index) {
    KitNode *piece = &kit->nodes.items[index];
    const Model *model = kit->models.items[0];
    int best = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        int fit = brz_keys_match(node->name, piece->traits.bone)
                      ? 3
                      : brz_names_match(node->name, piece->traits.bone);
        fit = node->joint != NONE ? 2 * fit : node->mesh ? 0 : fit;
        if (fit > best) {
            best = fit;
            piece->bone = i;
        }
    }
    return best > 0 ? BRZ_OK
                    : brz_add_fault(kit, BRZ_PROP_FAULT_UNKNOWN_BONE, index,
                                    "give the name of one of the skeleton's bones, and export the "
                                    "skeleton with the model",
                                    "has bone = '%.120s', but there is no such bone",
                                    piece->traits.bone);
}

/* The special name that this one was probably meant to be, or null. */
static const char *meant_name(const KitNode *node, bool has_main, bool has_remain) {
    Word squeezed = brz_squeeze(node->source->name);
    const char *word = squeezed.letters;
    if (!node->source->mesh) {
        return strstr(word, "grab") ? "grab_onehanded_01" : NULL;
    }
    if (!has_main && (brz_is_near_miss(word, "main") || brz_starts_with(word, "main"))) {
        return "main";
    }
    if (!has_remain && brz_is_near_miss(word, "remain") &&
        strcspn(word, "0123456789") == strlen(word)) {
        return "remain";
    }
    if (brz_is_near_miss(word, "proxy") || brz_is_near_miss(word, "physicsproxy") ||
        strstr(word, "proxy")) {
        return "proxy";
    }
    if (brz_starts_with(word, "ucx")) {
        return "UCX_name";
    }
    return brz_starts_with(word, "lod") && word[3] >= '1' && word[3] <= '9' ? "$lod1" : NULL;
}

static brz_status check_names(Kit *kit) {
    bool has_main = count_role(kit, BRZ_PROP_MAIN) > 0;
    bool has_remain = count_role(kit, BRZ_PROP_REMAIN) > 0;
    uint32_t seen[BRZ_PROP_REMAIN + 1] = {0};
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        const KitNode *node = &kit->nodes.items[i];
        const char *name = node->source->name;
        bool is_plain =
            is_piece(node) || (node->role == BRZ_PROP_UNUSED && node->source->joint == NONE);
        bool is_baked = strstr(name, "_piece_"); /* and so named after its source */
        const char *meant = is_plain && !is_baked ? meant_name(node, has_main, has_remain) : NULL;
        if (meant) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_NAME, i, "rename it, if that is what it is",
                              "has a name that is close to '%s'", meant));
        }
        if (!node->is_dead && node->source->mesh &&
            (brz_names_match(name, "main") || brz_names_match(name, "remain")) &&
            node->role <= BRZ_PROP_REMAIN && seen[node->role]++ > 0) {
            TRY(brz_add_fault(kit, BRZ_PROP_FAULT_NAME, i,
                              "if it is a piece, give it a name such as remain_01",
                              "is a second %s", node->role == BRZ_PROP_MAIN ? "main" : "remain"));
        }
    }
    return BRZ_OK;
}

brz_status brz_assign_roles(Kit *kit) {
    KitNode *nodes = kit->nodes.items;
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        nodes[i].role = role_by_name(kit, &nodes[i]);
        TRY(brz_read_traits(kit, i));
        if (is_piece(&nodes[i]) && nodes[i].traits.is_entity) {
            nodes[i].role = BRZ_PROP_ENTITY;
        }
    }
    TRY(check_names(kit));
    if (count_role(kit, BRZ_PROP_MAIN) == 0) {
        TRY(choose_main(kit));
    }
    for (uint32_t i = 0; i < kit->nodes.count; i++) {
        KitNode *node = &nodes[i];
        size_t stem;
        Word word = brz_squeeze(node->source->name);
        node->is_two_handed = strstr(word.letters, "grabtwohanded") != NULL;
        node->level = brz_name_lod(node->source->name, &stem);
        node->is_alive = lies_in_place(node) && (node->role == BRZ_PROP_MAIN || kit->is_assembled);
        if (node->role >= BRZ_PROP_COLLIDER) {
            TRY(find_owner(kit, i));
        } else if (node->traits.bone) {
            TRY(find_bone(kit, i));
        }
    }
    return BRZ_OK;
}
