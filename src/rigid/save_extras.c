/* What few Rigids need, in snapshots: orders, prepared pieces, skins, adoption and fading. */
#include "fracture/save.h"
#include "geometry/model/skin.h"
#include "impact/backlog.h"
#include "rigid/internal.h"
#include "rigid/local/internal.h"
#include "rigid/mixture.h"
#include "rigid/save.h"

static void find_other(Archive *archive, void *object) {
    Order *order = object;
    const Body *other = brz_find_body(physics_of_archive(archive), order->other);
    order->other_native = other ? other->native : NULL;
    order->is_late = true;
}

/* An order that outlasts its substep has no contact any more. */
static void archive_order(Archive *archive, Order *order) {
    ARCHIVE_CAUSE(archive, order->cause);
    brz_archive_handle(archive, &order->source);
    ARCHIVE_BOOL(archive, order->has_point);
    ARCHIVE_VECTOR(archive, order->point);
    order->plane_count = brz_archive_count(archive, order->plane_count, 6);
    ARCHIVE_CHECK(archive, order->plane_count <= 100000, "a slicing has too many planes");
    if (order->plane_count > 0) {
        ARCHIVE_PLACE(archive, order->planes, order->plane_count);
        brz_archive_planes(archive, order->planes, order->plane_count);
    }
    ARCHIVE_U32(archive, order->expected);
    ARCHIVE_VECTOR(archive, order->normal);
    ARCHIVE_NUMBER(archive, order->speed);
    ARCHIVE_REAL(archive, order->strength, -VAST, INFINITY);
    brz_archive_handle(archive, &order->other.bits);
    brz_archive_hit(archive, &order->hit);
    if (archive->version >= 2) {
        ARCHIVE_BOOL(archive, order->is_yielding);
    }
    order->slot = is_loading(archive) ? NO_SLOT : order->slot;
    brz_archive_duty(archive, ON_SUCCESS, find_other, order);
}

static void archive_pieces_to_come(Archive *archive, Rigid *rigid) {
    RigidExtras *extras = rigid->extras;
    if (ARCHIVE_OPTIONAL(archive, extras->order)) {
        archive_order(archive, extras->order);
    }
    brz_archive_piece_set(archive, &extras->prepared);
    for (uint32_t i = 0; extras->prepared && i < extras->prepared->piece_count; i++) {
        ARCHIVE_CHECK(archive, extras->prepared->pieces[i].collider, "a piece has no collider");
    }
    brz_archive_fracture_job(archive, &extras->job, rigid->visual.mesh, &rigid->settings->fracture,
                             brz_substances_in(rigid));
    if (extras->job) {
        ARCHIVE_U32(archive, extras->steps_left);
        ARCHIVE_CHECK(archive, extras->steps_left > 0 && !extras->prepared && rigid->handle != 0,
                      "a Rigid is caching pieces that it cannot use");
    }
    uint32_t count = def_of(rigid)->reference_count;
    uint32_t reference = 0;
    while (reference < count && rigid->settings->references[reference] != extras->reference) {
        reference++;
    }
    reference = extras->reference && reference < count ? reference + 1 : 0;
    ARCHIVE_UINT(archive, reference, count);
    if (reference > 0) {
        extras->reference = rigid->settings->references[reference - 1];
    }
}

static void archive_fading(Archive *archive, Fading *fading) {
    ARCHIVE_PAST_TIME(archive, fading->start);
    ARCHIVE_VECTOR(archive, fading->position);
    ARCHIVE_VECTOR(archive, fading->way);
    ARCHIVE_SCALE(archive, fading->scale);
    ARCHIVE_U32(archive, fading->shrink_stage);
}

static void archive_adoption(Archive *archive, Adoption *adoption) {
    ARCHIVE_POSE(archive, adoption->original.pose);
    brz_archive_body_state(archive, &adoption->original);
    ARCHIVE_BOOL(archive, adoption->changed_motion);
    ARCHIVE_BOOL(archive, adoption->changed_shape);
    ARCHIVE_BOOL(archive, adoption->changed_material);
    brz_archive_held_material(archive, &adoption->material);
    if (archive->version >= 2) {
        ARCHIVE_BOOL(archive, adoption->has_own_gravity);
        ARCHIVE_VECTOR(archive, adoption->gravity);
    }
}

/* The mesh follows from the model and the joints. */
static void archive_skin(Archive *archive, Rigid *rigid) {
    Context *context = archive->context;
    RigidExtras *extras = rigid->extras;
    Model *model = rigid->settings->model;
    if (!model || model->joints.count == 0) {
        brz_refuse_archive(archive, "a skinned Rigid has no joints");
    }
    if (is_loading(archive)) {
        Mesh *mesh = NULL;
        brz_archive_require(archive, brz_pose_model(context, model, NULL, &mesh));
        rigid->visual.mesh = brz_borrow_mesh(archive, mesh);
        brz_archive_hold(archive, &mesh->references);
        extras->skin =
            brz_archive_take(archive, brz_allocate_skin(context, model, mesh->vertex_count));
    }
    Skin *skin = extras->skin;
    ARCHIVE_UINT(archive, skin->poses, 2);
    ARCHIVE_TIME(archive, skin->time);
    ARCHIVE_TIME(archive, skin->earlier_time);
    ARCHIVE_CHECK(archive, skin->poses < 2 || skin->earlier_time < skin->time,
                  "a skin's poses are out of order");
    uint32_t count = brz_archive_count(archive, model->joints.count, 24);
    if (count != model->joints.count) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "model '%s' has %u joints, and had %u when the snapshot was saved",
                         model->name, model->joints.count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        brz_archive_affine(archive, &skin->joints[i]);
        brz_archive_affine(archive, &skin->earlier[i]);
    }
    if (is_loading(archive) && skin->poses > 0) {
        Mesh *mesh = rigid->visual.mesh;
        brz_pose_vertices(model, skin->joints, mesh->positions, mesh->normals);
        brz_update_mesh_bounds(mesh);
    }
}

void brz_archive_rigid_extras(Archive *archive, Rigid *rigid) {
    RigidExtras *extras = rigid->extras;
    if (brz_archive_flag(archive, extras->skin)) {
        archive_skin(archive, rigid);
    } else {
        brz_archive_held_mesh(archive, &rigid->visual.mesh);
    }
    archive_pieces_to_come(archive, rigid);
    if (ARCHIVE_OPTIONAL(archive, extras->adoption)) {
        archive_adoption(archive, extras->adoption);
    }
    extras->parked = brz_archive_body(archive, extras->parked);
    ARCHIVE_TIME(archive, extras->encounter.time);
    brz_archive_handle(archive, &extras->encounter.opponent.family);
    brz_archive_encounter(archive, &extras->encounter);
    if (rigid->phase == BRZ_RIGID_FADING) {
        archive_fading(archive, &extras->fading);
    }
    if (archive->version >= 2 && ARCHIVE_OPTIONAL(archive, extras->local)) {
        brz_archive_local(archive, rigid);
    }
}
