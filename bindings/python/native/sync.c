/* Writes to pybullet what the core has changed. A pybullet body gets its shape and its looks when
 * it is made, and keeps them: so ours are made only now, and made again if their shape changes. */
#include "engine.h"

#include "stage/visual.h"
#include "world/world.h"

/* A body has one colour for each link, and pybullet allows 128 links. */
enum { MAX_LOOKS = 100 };

typedef ARRAY(const Visual *) VisualList;

static uint64_t subject_of(const Proxy *proxy, uint32_t tag) {
    const BodyRole *role = proxy->record->role;
    return role && role->subject ? role->subject(proxy->record, tag) : 0;
}

static bool wants_split(const Proxy *proxy) {
    const BodyRole *role = proxy->record->role;
    return proxy->shape && proxy->state.motion != MOTION_DYNAMIC && role && role->subject;
}

/* Takes the visuals that share the last one's look off the list, and gives (look, mesh). */
static PyObject *merge_look(Engine *engine, VisualList *visuals, bool takes_all, bool is_figure) {
    void *look = visuals->items[visuals->count - 1]->user_data;
    MeshInstance *instances = NEW_ARRAY(engine->context, MeshInstance, visuals->count);
    uint32_t count = 0;
    for (uint32_t i = visuals->count; instances && i-- > 0;) {
        const Visual *visual = visuals->items[i];
        if (takes_all || visual->user_data == look) {
            instances[count++] = (MeshInstance){
                visual->mesh, is_figure ? pose_identity() : visual->pose, v3_widen(visual->scale)};
            ARRAY_SWAP_REMOVE(visuals, i);
        }
    }
    Mesh *mesh = NULL;
    PyObject *result = NULL;
    if (instances && brz_merge_meshes(engine->context, instances, count, &mesh) == BRZ_OK) {
        brz_mesh_view view = {.positions = mesh->positions,
                              .normals = mesh->normals,
                              .uvs = mesh->uvs,
                              .indices = mesh->indices,
                              .vertex_count = mesh->vertex_count,
                              .index_count = mesh->index_count};
        result = Py_BuildValue("(ON)", look ? (PyObject *)look : Py_None, brz_py_write_mesh(&view));
    }
    brz_release_mesh(engine->context, mesh);
    brz_free(engine->context, instances);
    return result;
}

/* Takes the references to the two lists, either of which may be null after a failure. */
static PyObject *spawn(Engine *engine, PyObject *hulls, PyObject *looks, double margin, Pose pose,
                       double mass) {
    PyObject *link = NULL;
    if (hulls && looks) {
        link = brz_py_ask(engine, engine->client, "spawn", "(OdO" POSE "d)", hulls, margin, looks,
                          FROM_POSE(pose), mass);
    } else {
        brz_py_keep_error(engine);
    }
    Py_XDECREF(hulls);
    Py_XDECREF(looks);
    return link;
}

static PyObject *list_looks(Engine *engine, const Proxy *proxy, uint32_t tag) {
    const Stage *stage = &engine->world->stage;
    uint64_t subject = proxy->is_split ? subject_of(proxy, tag) : 0;
    VisualList visuals = {0};
    PyObject *looks = PyList_New(0);
    for (uint32_t i = 0; looks && i < stage->visuals.count; i++) {
        const Visual *visual = stage->visuals.items[i];
        if (visual->body == proxy->record && (!proxy->is_split || visual->rigid.bits == subject) &&
            !ARRAY_PUSH(engine->context, &visuals, visual)) {
            Py_CLEAR(looks);
        }
    }
    while (looks && visuals.count > 0) {
        append(&looks, merge_look(engine, &visuals, PyList_Size(looks) == MAX_LOOKS - 1, false));
    }
    ARRAY_FREE(engine->context, &visuals);
    return looks;
}

static void make_unit(Engine *engine, Proxy *proxy, uint32_t tag) {
    const Leaves *shape = proxy->shape;
    PyObject *hulls = PyList_New(0);
    for (uint32_t i = 0; hulls && shape && i < shape->count; i++) {
        const ConvexLeaf *leaf = &shape->items[i];
        if (!leaf->is_removed && (!proxy->is_split || leaf->tag == tag)) {
            append(&hulls,
                   bytes_of(leaf->polytope->cores, leaf->polytope->vertex_count, sizeof(brz_vec3)));
        }
    }
    PyObject *link = spawn(engine, hulls, hulls ? list_looks(engine, proxy, tag) : NULL,
                           shape ? shape->margin : 0, proxy->state.pose, proxy->state.mass);
    if (link) {
        (void)brz_py_add_unit(engine, proxy, (Unit){link, tag});
        Py_DECREF(link);
    }
}

static void make_units(Engine *engine, Proxy *proxy) {
    proxy->is_split = wants_split(proxy);
    proxy->changes = CHANGED_MASS | CHANGED_FILTER | CHANGED_SURFACE | CHANGED_VELOCITY;
    if (!proxy->is_split) {
        make_unit(engine, proxy, 0);
    }
    /* The leaves of one part stand together. */
    for (uint32_t i = 0; proxy->is_split && i < proxy->shape->count && !has_failed(engine); i++) {
        const ConvexLeaf *leaf = &proxy->shape->items[i];
        if (!leaf->is_removed && (i == 0 || leaf[-1].tag != leaf->tag)) {
            make_unit(engine, proxy, leaf->tag);
        }
    }
    proxy->changes |= has_failed(engine) ? CHANGED_SHAPE : 0;
}

static Surface surface_of(const Proxy *proxy, const Unit *unit) {
    uint32_t tag = proxy->is_split || !proxy->shape ? unit->tag : proxy->shape->items[0].tag;
    const Material *material = brz_part_material(proxy->record, tag);
    return material ? (Surface){material->def.friction, material->def.restitution} : proxy->surface;
}

static void write_unit(Engine *engine, const Proxy *proxy, const Unit *unit) {
    const BodyState *state = &proxy->state;
    uint32_t changes = proxy->changes;
    if (changes & CHANGED_MASS) {
        TELL(engine, unit->link, "set_mass", "(d" VEC ")", state->mass, FROM_VEC(state->moments));
    }
    if (changes & CHANGED_FILTER) {
        Layer layer = brz_py_layer_of(proxy);
        TELL(engine, unit->link, "set_filter", "(ii)", (int)layer.group, (int)layer.mask);
    }
    if ((changes & CHANGED_SURFACE) && proxy->record) {
        Surface surface = surface_of(proxy, unit);
        TELL(engine, unit->link, "set_surface", "(dd)", surface.friction, surface.restitution);
    }
    if (changes & CHANGED_POSE) {
        TELL(engine, unit->link, "place", "(" POSE ")", FROM_POSE(state->pose));
    }
    /* Placing a body stops it. */
    if ((changes & (CHANGED_POSE | CHANGED_VELOCITY)) && !proxy->is_split) {
        TELL(engine, unit->link, "set_velocity", "(" VEC VEC ")", FROM_VEC(state->velocity.linear),
             FROM_VEC(state->velocity.angular));
    }
    if (changes & CHANGED_SLEEP) {
        TELL(engine, unit->link, "wake", "()");
    }
}

static void write_changes(Engine *engine, Proxy *proxy) {
    for (uint32_t i = 0; proxy->changes && i < proxy->units.count; i++) {
        write_unit(engine, proxy, &proxy->units.items[i]);
    }
    proxy->changes = has_failed(engine) ? proxy->changes : 0;
}

static void sync_host(Engine *engine, Proxy *proxy) {
    bool is_out = !proxy->state.in_world;
    if ((is_out == proxy->is_parked && (is_out || !proxy->changes)) ||
        brz_py_read(engine, proxy)->is_gone) {
        return;
    }
    if (is_out != proxy->is_parked) {
        TELL(engine, link_of(proxy), is_out ? "park" : "unpark", "()");
        proxy->is_parked = has_failed(engine) ? proxy->is_parked : is_out;
        proxy->changes |= CHANGED_MASS | CHANGED_FILTER | CHANGED_POSE;
    }
    if (!is_out) {
        write_changes(engine, proxy);
    }
}

static void drop_stale_units(Engine *engine, Proxy *proxy) {
    if (proxy->units.count > 0 &&
        (!proxy->state.in_world || (proxy->changes & CHANGED_SHAPE) ||
         proxy->is_split != wants_split(proxy) || proxy->versions > proxy->drawn_versions)) {
        (void)brz_py_read(engine, proxy);
        brz_py_drop_units(engine, proxy);
    }
    proxy->drawn_versions = proxy->versions;
}

/* A hole lays bare faces of its neighbours, whose meshes change while their shapes stay. */
static void sum_versions(Engine *engine) {
    for (uint32_t i = 0; i < engine->made.count; i++) {
        engine->made.items[i]->versions = 0;
    }
    const Stage *stage = &engine->world->stage;
    for (uint32_t i = 0; engine->physics && i < stage->visuals.count; i++) {
        const Visual *visual = stage->visuals.items[i];
        if (visual->body && visual->body->native) {
            ((Proxy *)visual->body->native)->versions += visual->version;
        }
    }
}

static bool needs_figure(const Visual *visual) {
    const Proxy *proxy = visual->body ? visual->body->native : NULL;
    return !visual->body || (proxy && !proxy->state.in_world && !proxy->is_gone);
}

static const Visual *find_visual(Engine *engine, uint64_t handle) {
    return brz_handle_find(engine->context, &brz_visual_kind, handle);
}

static Figure *find_figure(Engine *engine, uint64_t visual) {
    for (uint32_t i = 0; i < engine->figures.count; i++) {
        if (engine->figures.items[i].visual == visual) {
            return &engine->figures.items[i];
        }
    }
    return NULL;
}

static void drop_stale_figures(Engine *engine) {
    for (uint32_t i = engine->figures.count; i-- > 0;) {
        Figure figure = engine->figures.items[i];
        const Visual *visual = engine->physics ? find_visual(engine, figure.visual) : NULL;
        if (!visual || !needs_figure(visual)) {
            if (PyList_Append(engine->doomed, figure.link) < 0) {
                brz_py_keep_error(engine);
            }
            Py_DECREF(figure.link);
            ARRAY_SWAP_REMOVE(&engine->figures, i);
        }
    }
}

static void draw_figure(Engine *engine, const Visual *visual) {
    Pose pose = brz_pose_of_visual(&engine->world->stage, visual);
    Figure *figure = find_figure(engine, visual->handle);
    if (figure && v3_distance(figure->pose.position, pose.position) > 0) {
        figure->pose = pose;
        TELL(engine, figure->link, "place_if_there", "(" POSE ")", FROM_POSE(pose));
    }
    if (figure) {
        return;
    }
    VisualList one = {&visual, 1, 1};
    PyObject *looks = ARRAY_RESERVE(engine->context, &engine->figures, 1) ? PyList_New(0) : NULL;
    append(&looks, looks ? merge_look(engine, &one, true, true) : NULL);
    uint64_t handle = visual->handle;
    PyObject *link = spawn(engine, PyList_New(0), looks, 0, pose, 0);
    if (link) {
        ARRAY_APPEND(&engine->figures, (Figure){handle, link, pose});
    }
}

void brz_py_sync(Engine *engine) {
    sum_versions(engine);
    for (uint32_t i = 0; i < engine->made.count; i++) {
        brz_py_park_original(engine, engine->made.items[i]);
        drop_stale_units(engine, engine->made.items[i]);
    }
    drop_stale_figures(engine);
    if (PyList_Size(engine->doomed) > 0) {
        TELL(engine, engine->client, "remove", "(O)", engine->doomed);
    }
    for (uint32_t i = 0; i < engine->hosts.count && !has_failed(engine); i++) {
        sync_host(engine, engine->hosts.items[i]);
    }
    for (uint32_t i = 0; i < engine->made.count && !has_failed(engine); i++) {
        Proxy *proxy = engine->made.items[i];
        if (proxy->state.in_world && !proxy->is_gone) {
            if (proxy->units.count == 0) {
                make_units(engine, proxy);
            }
            write_changes(engine, proxy);
        }
    }
    const Stage *stage = &engine->world->stage;
    for (uint32_t i = 0; engine->physics && i < stage->visuals.count && !has_failed(engine); i++) {
        if (needs_figure(stage->visuals.items[i])) {
            draw_figure(engine, stage->visuals.items[i]);
        }
    }
    brz_py_sync_joints(engine);
}

PyObject *brz_py_link_of_visual(Engine *engine, brz_visual handle) {
    const Visual *visual = find_visual(engine, handle.bits);
    const Figure *figure = find_figure(engine, handle.bits);
    const Proxy *proxy = visual && visual->body ? visual->body->native : NULL;
    if (figure || !proxy) {
        return figure ? figure->link : NULL;
    }
    for (uint32_t i = 0; proxy->is_split && i < proxy->units.count; i++) {
        if (subject_of(proxy, proxy->units.items[i].tag) == visual->rigid.bits) {
            return proxy->units.items[i].link;
        }
    }
    return proxy->is_split ? NULL : link_of(proxy);
}
