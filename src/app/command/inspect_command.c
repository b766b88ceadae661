/* brisance inspect: what a model file holds, and what props and vehicles make of it. */
#include "app/command/command.h"
#include "app/command/fracture_report.h"
#include "app/command/model_flags.h"
#include "app/text.h"
#include "vehicle/survey.h"

#include <brisance/bullet.h>
#include <brisance/io.h>
#include <brisance/prop.h>

#include <stdio.h>

/* In the order of brz_prop_role and brz_prop_fault_kind. */
static const char *const roles[] = {"unused",   "main",     "remain", "entity",
                                    "particle", "collider", "lod",    "grab"};
static const char *const faults[] = {
    "no_main", "name",  "unknown_property", "malformed_property", "no_collider", "overlap",
    "mass",    "pivot", "outside",          "unknown_bone",       "empty",       "unknown_surface"};

/* As text, long lists are cut short. */
enum { MOST_NODES = 120, MOST_FAULTS_OF_A_KIND = 5 };

typedef struct Inspection {
    brz_world *world;
    const char *path;
    ModelOptions options;
    brz_model handle;
    Model *model;
    brz_model_state state;
    brz_mesh_report solid;
    NodeUse *uses;        /* null unless it is a vehicle */
    brz_prop_check check; /* null if it is one, or cannot be a prop */
    brz_prop_check_state checked;
    const char *failure; /* why it cannot be a prop or a solid, or null */
} Inspection;

#define FAILURE_REMEDY "give it a mesh with some extent; until then it can only be drawn"

/* A model that was read can always be shown, so what is wrong with it is a finding. */
static brz_status note_failure(Invocation *invocation, Inspection *found, brz_status status) {
    if (status != BRZ_OK && !found->failure) {
        found->failure =
            brz_format(&invocation->context.scratch, "%s", brz_world_error(found->world));
    }
    return status == BRZ_ERROR_MEMORY ? status : BRZ_OK;
}

/* A prop's pieces lie inside its main, and would only confuse the figures of the solid. */
static brz_status measure_solid(Inspection *found) {
    brz_world *world = found->world;
    uint32_t main = BRZ_NODE_NONE;
    brz_prop_node node;
    for (uint32_t i = 0, count = 0; found->check.bits && i < found->state.node_count; i++) {
        TRY(brz_prop_check_get_node(world, found->check, i, &node));
        if (node.role == BRZ_PROP_MAIN && found->model->nodes.items[i].mesh) {
            main = count++ == 0 && brz_names_match(node.name, "main") ? i : BRZ_NODE_NONE;
        }
    }
    brz_mesh mesh;
    TRY(main == BRZ_NODE_NONE ? brz_model_merge(world, found->handle, main, &mesh)
                              : brz_model_get_node_mesh(world, found->handle, main, &mesh));
    return brz_mesh_get_report(world, mesh, &found->solid);
}

/* Blender leaves custom properties out unless it is told otherwise. Null if there is no hint. */
static const char *find_hint(const Inspection *found) {
    const Model *model = found->model;
    bool expects_properties =
        brz_find_node(model, "main") != BRZ_NODE_NONE && model->nodes.count > 1;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        expects_properties &= model->nodes.items[i].properties.count == 0;
    }
    return model->is_from_blender && expects_properties
               ? "no node has a property. If you set some, the Custom Properties box of Blender's "
                 "exporter was probably not ticked"
               : NULL;
}

static brz_status inspect(Invocation *invocation, Inspection *found, Words dead) {
    brz_world *world = found->world;
    Context *context = context_of(world);
    brz_prop_def def = brz_prop_def_default();
    TRY(brz_open_model_file(world, found->path, found->options, 0, &def.model));
    found->handle = def.model;
    brz_print_model_warnings(world, def.model);
    TRY(brz_model_get_state(world, def.model, &found->state));
    found->model = brz_resolve_model(context, def.model, "model");
    found->uses = SCRATCH(&invocation->context.scratch, NodeUse, found->state.node_count);
    if (dead.count > 0 || found->state.bond_count > 0 ||
        brz_find_node(found->model, "main") != BRZ_NODE_NONE ||
        !brz_survey_vehicle(found->model, found->uses)) {
        brz_model *models = SCRATCH(&invocation->context.scratch, brz_model, dead.count + 1);
        for (size_t i = 0; i < dead.count; i++) {
            TRY(brz_open_model_file(world, dead.items[i], found->options, 0, &models[i]));
        }
        def.dead_models = models;
        def.dead_model_count = (uint32_t)dead.count;
        found->uses = NULL;
        TRY(note_failure(invocation, found, brz_prop_check_create(world, &def, &found->check)));
        TRY(found->check.bits ? brz_prop_check_get_state(world, found->check, &found->checked)
                              : BRZ_OK);
    }
    return note_failure(invocation, found, measure_solid(found));
}

/* What a node is taken for. */
typedef struct Reading {
    const char *name, *role;
    const char *relation, *other; /* "for", "main"; or null */
    const char *note;             /* or null */
    uint32_t copies;
} Reading;

static Reading read_node(const Inspection *found, uint32_t index) {
    if (found->uses) {
        const NodeUse *use = &found->uses[index];
        const ModelNode *nodes = found->model->nodes.items;
        Reading reading = {nodes[index].name, brz_node_role_name(use->role), .note = use->note,
                           .copies = use->wheel_count};
        if (use->leader != index || use->part != BRZ_NODE_NONE) {
            reading.relation = use->leader != index ? "with" : "on";
            reading.other = nodes[use->leader != index ? use->leader : use->part].name;
        }
        return reading;
    }
    if (!found->check.bits) {
        return (Reading){found->model->nodes.items[index].name, .role = roles[BRZ_PROP_UNUSED]};
    }
    brz_prop_node node = {0};
    brz_prop_node other;
    (void)brz_prop_check_get_node(found->world, found->check, index, &node);
    Reading reading = {node.name, roles[node.role], .copies = node.copies};
    uint32_t related = node.bone != BRZ_NODE_NONE ? node.bone : node.owner;
    if (brz_prop_check_get_node(found->world, found->check, related, &other) == BRZ_OK) {
        reading.relation = node.bone != BRZ_NODE_NONE ? "at" : "for";
        reading.other = other.name;
    }
    if (index < found->state.node_count &&
        found->model->nodes.items[index].joint != BRZ_NODE_NONE && node.role == BRZ_PROP_UNUSED) {
        reading.role = "bone";
    }
    return reading;
}

static uint32_t count_nodes(const Inspection *found) {
    return found->check.bits ? found->checked.node_count : found->state.node_count;
}

/* A name cannot start a line of its own, or steer the terminal. */
static int print_text(const char *text) {
    int width = 0;
    for (; *text; text++) {
        putchar((unsigned char)*text < ' ' ? '?' : *text);
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

static void print_node(const Inspection *found, uint32_t index) {
    const ModelNode *nodes = found->model->nodes.items;
    const ModelNode *node = index < found->state.node_count ? &nodes[index] : NULL;
    Reading reading = read_node(found, index);
    int width = printf("  ");
    for (const ModelNode *up = node; up && up->parent != BRZ_NODE_NONE; up = &nodes[up->parent]) {
        width += printf("  ");
    }
    width += print_text(*reading.name ? reading.name : "(no name)");
    printf("%*s %s", width < 36 ? 36 - width : 0, "", reading.role);
    if (found->uses && reading.copies > 0) {
        printf(" (a set of %u)", reading.copies);
    }
    if (reading.relation) {
        printf(" %s ", reading.relation);
        print_text(reading.other);
    }
    if (node && node->mesh) {
        printf(", %u triangle%s", node->mesh->index_count / 3,
               node->mesh->index_count > 3 ? "s" : "");
    }
    for (uint32_t i = 0; node && i < node->properties.count; i++) {
        printf(", ");
        print_text(node->properties.items[i].key);
        printf("%s", *node->properties.items[i].value ? " = " : "");
        print_text(node->properties.items[i].value);
    }
    printf(reading.note ? " (%s)\n" : "\n", reading.note);
}

static void print_faults(const Inspection *found) {
    printf("\nErrors: %u. Warnings: %u.\n", found->checked.error_count + (found->failure != NULL),
           found->checked.fault_count - found->checked.error_count);
    if (found->failure) {
        printf("  error: ");
        print_text(found->failure);
        printf("\n      %s\n", FAILURE_REMEDY);
    }
    for (uint32_t kind = 0; kind < COUNT_OF(faults); kind++) {
        uint32_t count = 0;
        brz_prop_fault fault;
        for (uint32_t i = 0;
             brz_prop_check_get_fault(found->world, found->check, i, &fault) == BRZ_OK; i++) {
            if (fault.kind == kind && count++ < MOST_FAULTS_OF_A_KIND) {
                printf("  %s: ", fault.is_error ? "error" : "warning");
                print_text(fault.message);
                printf("\n      %s\n", fault.remedy);
            }
        }
        if (count > MOST_FAULTS_OF_A_KIND) {
            printf("  and %u more like it (--json lists all)\n", count - MOST_FAULTS_OF_A_KIND);
        }
    }
}

static void print_report(const Inspection *found) {
    const brz_model_state *state = &found->state;
    Vec3 size = v3_sub(state->high, state->low);
    print_text(found->path);
    printf("\nHolds: nodes %u, triangles %llu, materials %u, joints %u, clips %u, bonds %u\n",
           state->node_count, (unsigned long long)state->triangle_count, state->look_count,
           state->joint_count, state->clip_count, state->bond_count);
    printf("Size: %.4g x %.4g x %.4g, volume %.7g, shells %u, open edges %u\n", size.x, size.y,
           size.z, found->solid.volume, found->solid.shells, found->solid.open_edges);
    brz_print_repair(&found->solid);
    printf("\nAs a %s:\n", found->uses ? "vehicle" : "prop");
    for (uint32_t i = 0; i < count_nodes(found) && i < MOST_NODES; i++) {
        print_node(found, i);
    }
    if (count_nodes(found) > MOST_NODES) {
        printf("  and %u more (--json lists all)\n", count_nodes(found) - MOST_NODES);
    }
    if (!found->uses || found->failure) {
        print_faults(found);
    }
    if (find_hint(found)) {
        printf("\nHint: %s.\n", find_hint(found));
    }
}

static json_t *json_index(uint32_t index) {
    return index == BRZ_NODE_NONE ? json_null() : json_integer(index);
}

static json_t *json_point(Vec3 v) {
    return json_pack("[ooo]", brz_json_number(v.x), brz_json_number(v.y), brz_json_number(v.z));
}

static json_t *json_node(const Inspection *found, uint32_t index) {
    Reading reading = read_node(found, index);
    json_t *object = json_pack("{so ss ss*}", "name", brz_json_text(reading.name), "role",
                               reading.role, "note", reading.note);
    if (reading.relation) {
        json_object_set_new(object, reading.relation, brz_json_text(reading.other));
    }
    if (reading.copies > 0) {
        json_object_set_new(object, "copies", json_integer(reading.copies));
    }
    if (index < found->state.node_count) {
        const ModelNode *node = &found->model->nodes.items[index];
        json_t *properties = json_object();
        for (uint32_t i = 0; i < node->properties.count; i++) {
            json_t *key = brz_json_text(node->properties.items[i].key);
            json_object_set_new(properties, json_string_value(key),
                                brz_json_text(node->properties.items[i].value));
            json_decref(key);
        }
        json_object_set_new(object, "parent", json_index(node->parent));
        json_object_set_new(object, "triangles",
                            json_integer(node->mesh ? node->mesh->index_count / 3 : 0));
        json_object_set_new(object, "properties", properties);
    }
    return object;
}

static json_t *json_report(const Inspection *found) {
    const Model *model = found->model;
    json_t *nodes = json_array();
    json_t *looks = json_array();
    json_t *clips = json_array();
    json_t *listed = json_array();
    for (uint32_t i = 0; i < count_nodes(found); i++) {
        json_array_append_new(nodes, json_node(found, i));
    }
    for (uint32_t i = 0; i < model->looks.count; i++) {
        json_array_append_new(looks,
                              json_pack("{so sb}", "name",
                                        brz_json_text(model->looks.items[i].name), "textured",
                                        look_image(&model->looks.items[i], BRZ_MAP_COLOR) != NULL));
    }
    for (uint32_t i = 0; i < model->clips.count; i++) {
        json_array_append_new(clips, json_pack("{so sf}", "name",
                                               brz_json_text(model->clips.items[i].name), "seconds",
                                               model->clips.items[i].duration));
    }
    if (found->failure) {
        json_array_append_new(listed, json_pack("{ss sb sn so ss}", "kind", "unusable", "error", 1,
                                                "node", "message", brz_json_text(found->failure),
                                                "remedy", FAILURE_REMEDY));
    }
    brz_prop_fault fault;
    for (uint32_t i = 0; brz_prop_check_get_fault(found->world, found->check, i, &fault) == BRZ_OK;
         i++) {
        json_array_append_new(
            listed, json_pack("{ss sb so so ss}", "kind", faults[fault.kind], "error",
                              (int)fault.is_error, "node", json_index(fault.node), "message",
                              brz_json_text(fault.message), "remedy", fault.remedy));
    }
    return json_pack("{so ss sI si si so so so so so so so so ss*}", "model",
                     brz_json_text(found->path), "kind", found->uses ? "vehicle" : "prop",
                     "triangles", (json_int_t)found->state.triangle_count, "joints",
                     (int)model->joints.count, "bonds", (int)model->bonds.count, "low",
                     json_point(found->state.low), "high", json_point(found->state.high), "repair",
                     brz_repair_json(&found->solid), "materials", looks, "clips", clips, "nodes",
                     nodes, "faults", listed, "warnings",
                     brz_warnings_json(found->world, found->handle), "hint", find_hint(found));
}

static Exit run(Invocation *invocation) {
    Words dead = {0};
    Inspection found = {0};
    const Flag flags[] = {{"--dead", "FILE",
                           "a prop's dead model, or one of its pieces; may be repeated", FLAG_LIST,
                           .value = &dead},
                          MODEL_FLAGS(&found.options)};
    if (!brz_read_flags(invocation, flags, COUNT_OF(flags))) {
        return invocation->exit;
    }
    found.path = invocation->operands.items[0];
    brz_error error;
    if (brz_bullet_world_create(NULL, &found.world, &error) != BRZ_OK) {
        return brz_complain(invocation, "%s", error.message);
    }
    Exit exit = EXIT_DONE;
    if (inspect(invocation, &found, dead) != BRZ_OK) {
        exit = brz_complain(invocation, "%s", brz_world_error(found.world));
    } else if (invocation->wants_json) {
        brz_print_json(json_report(&found));
    } else {
        print_report(&found);
    }
    brz_world_destroy(found.world);
    return exit;
}

const Command brz_inspect_command = {
    "inspect", "MODEL", "Show what a model holds, and check it as a prop or a vehicle", 1, 1, run};
