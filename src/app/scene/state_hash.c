#include "app/scene/state_hash.h"

#include "base/random.h"

#include <brisance/bullet.h>
#include <brisance/mesh.h>
#include <brisance/visual.h>

#include <string.h>

/* Words are folded in by one multiplication each, and only the result is scrambled. */
static uint64_t absorb(uint64_t digest, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = ((digest << 23 | digest >> 41) ^ word) * 0x9e3779b97f4a7c15U;
    }
    return scramble(digest + size);
}

#define ABSORB(digest, value) ((digest) = absorb(digest, &(value), sizeof(value)))

void brz_hash_event(StateHash *hash, const brz_event *event) {
    const uint64_t numbers[] = {event->kind,  event->cause, event->id,
                                event->index, event->state, event->piece_count};
    const double figures[] = {event->point.x, event->point.y, event->point.z, event->speed,
                              event->strength};
    ABSORB(hash->total, numbers);
    ABSORB(hash->total, figures);
}

static brz_status digest_mesh(brz_world *world, brz_mesh mesh, uint64_t *digest) {
    brz_mesh_view view;
    TRY(brz_mesh_get_view(world, mesh, &view));
    *digest = absorb(0, view.positions, view.vertex_count * sizeof *view.positions);
    *digest = absorb(*digest, view.indices, view.index_count * sizeof *view.indices);
    return BRZ_OK;
}

static brz_status hash_body(StateHash *hash, brz_world *world, brz_body body) {
    brz_body_state state;
    TRY(brz_body_get_state(world, body, &state));
    const brz_dvec3 motion[] = {state.velocity, state.angular_velocity};
    ABSORB(hash->poses, state.pose);
    ABSORB(hash->poses, motion);
    return BRZ_OK;
}

static brz_status hash_visuals(StateHash *hash, Arena *arena, brz_world *world) {
    uint32_t count = brz_world_visual_count(world);
    brz_body last_body = {0};
    brz_mesh last_mesh = {0};
    uint64_t last_digest = 0;
    for (uint32_t i = 0; i < count; i++) {
        brz_visual_state visual;
        TRY(brz_visual_get_state(world, brz_world_visual_at(world, i), &visual));
        bool is_new = i == hash->known.count;
        if (is_new) {
            SCRATCH_PUSH(arena, &hash->known, (MeshDigest){0});
        }
        MeshDigest *known = &hash->known.items[i];
        if (is_new || known->visual_id != visual.id || known->version != visual.version) {
            if (visual.mesh.bits != last_mesh.bits) {
                TRY(digest_mesh(world, visual.mesh, &last_digest));
                last_mesh = visual.mesh;
            }
            *known = (MeshDigest){visual.id, last_digest, visual.version};
        }
        hash->meshes = mix_seeds(hash->meshes ^ visual.id, known->digest);
        ABSORB(hash->poses, visual.pose);
        ABSORB(hash->poses, visual.scale);
        if (visual.body.bits && visual.body.bits != last_body.bits) {
            TRY(hash_body(hash, world, visual.body));
            last_body = visual.body;
        }
    }
    hash->known.count = count;
    return BRZ_OK;
}

brz_status brz_hash_world(StateHash *hash, Arena *arena, brz_world *world) {
    hash->poses = 0;
    hash->meshes = 0;
    TRY(hash_visuals(hash, arena, world));
    /* These need not be drawn. */
    for (uint32_t i = 0; i < brz_bullet_body_count(world); i++) {
        TRY(hash_body(hash, world, brz_bullet_body_at(world, i)));
    }
    hash->total = mix_seeds(mix_seeds(hash->total, hash->poses), hash->meshes);
    return BRZ_OK;
}
