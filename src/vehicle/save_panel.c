/* Panels in snapshots. Dents are stored as the vertices that they have changed, so a mesh that has
 * a key costs no more than its damage. */
#include "geometry/extras.h"
#include "rigid/save.h"
#include "vehicle/dent_index.h"
#include "vehicle/save.h"
#include "vehicle/vehicle.h"

#include <string.h>

static brz_vec3 goal_of(const DentIndex *index, uint32_t vertex) {
    uint32_t node = index->node_of[vertex];
    const DentBlock *block = &index->blocks[node / DENT_LANES];
    uint32_t lane = node % DENT_LANES;
    return (brz_vec3){block->goal[0][lane], block->goal[1][lane], block->goal[2][lane]};
}

static void set_goal(DentIndex *index, uint32_t vertex, brz_vec3 goal) {
    uint32_t node = index->node_of[vertex];
    DentBlock *block = &index->blocks[node / DENT_LANES];
    uint32_t end = node + 1 == index->node_count ? DENT_LANES : node % DENT_LANES + 1;
    for (uint32_t lane = node % DENT_LANES; lane < end; lane++) {
        block->goal[0][lane] = goal.x;
        block->goal[1][lane] = goal.y;
        block->goal[2][lane] = goal.z;
    }
}

static bool has_same_bits(brz_vec3 a, brz_vec3 b) {
    uint32_t bits[2][3];
    memcpy(bits[0], &a, sizeof a);
    memcpy(bits[1], &b, sizeof b);
    return memcmp(bits[0], bits[1], sizeof bits[0]) == 0;
}

static bool is_changed(const DentMesh *dents, uint32_t vertex) {
    brz_vec3 rest = dents->rest->positions[vertex];
    return !has_same_bits(dents->own->positions[vertex], rest) ||
           !has_same_bits(dents->own->normals[vertex], dents->rest->normals[vertex]) ||
           (dents->is_easing &&
            v3_distance(v3_widen(goal_of(dents->index, vertex)), v3_widen(rest)) > 0);
}

/* Once a dent has eased in, each vertex is at its goal. */
static void archive_vertex(Archive *archive, DentMesh *dents, uint32_t vertex) {
    brz_archive_floats(archive, "a dent", &dents->own->positions[vertex], 3);
    brz_archive_floats(archive, "a dent", &dents->own->normals[vertex], 3);
    brz_vec3 goal = dents->own->positions[vertex];
    if (dents->is_easing) {
        goal = goal_of(dents->index, vertex);
        brz_archive_floats(archive, "a dent", &goal, 3);
    }
    if (is_loading(archive)) {
        set_goal(dents->index, vertex, goal);
    }
}

/* Each is named by the number of unchanged ones since the last. */
static void archive_vertices(Archive *archive, DentMesh *dents) {
    uint32_t end = dents->rest->vertex_count;
    uint32_t count = 0;
    for (uint32_t v = 0; !is_loading(archive) && v < end; v++) {
        count += is_changed(dents, v);
    }
    count = brz_archive_count(archive, count, 25);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t gap = 0;
        while (!is_loading(archive) && !is_changed(dents, next + gap)) {
            gap++;
        }
        ARCHIVE_INDEX(archive, gap, end - next);
        archive_vertex(archive, dents, next + gap);
        next += gap + 1;
    }
}

static Mesh *copy_mesh(Archive *archive, const Mesh *mesh) {
    Mesh *copy = NULL;
    brz_archive_require(archive, brz_copy_mesh(archive->context, mesh, &copy));
    brz_borrow_mesh(archive, copy);
    brz_archive_hold(archive, &copy->references);
    return copy;
}

static void free_index(Archive *archive, void *index) {
    brz_free_dent_index(archive->context, index);
}

static void archive_dents(Archive *archive, DentMesh *dents, const char *name) {
    uint32_t vertex_count = dents->rest->vertex_count;
    ARCHIVE_U32(archive, vertex_count);
    if (vertex_count != dents->rest->vertex_count) {
        brz_stop_archive(archive, BRZ_ERROR_MISMATCH,
                         "the dented mesh '%s' has %u vertices, and had %u when the snapshot was "
                         "saved",
                         name, dents->rest->vertex_count, vertex_count);
    }
    ARCHIVE_BOOL(archive, dents->is_easing);
    ARCHIVE_UINT(archive, dents->is_repairing, dents->is_easing);
    if (is_loading(archive)) {
        dents->own = copy_mesh(archive, dents->rest);
        brz_archive_require(archive,
                            brz_create_dent_index(archive->context, dents->rest, &dents->index));
        brz_archive_duty(archive, ON_FAILURE, free_index, dents->index);
    }
    archive_vertices(archive, dents);
    brz_archive_bounds(archive, dents->own);
    if (is_loading(archive)) {
        brz_square_tangents(dents->own, dents->rest, 0, vertex_count);
        brz_fit_dent_index(dents->index);
        memset(dents->index->is_stale, dents->is_easing, dents->index->block_count);
    }
}

/* A first dent that eases in changes what is drawn only when the substep ends. */
static bool shows_dents(const Panel *panel) {
    const Mesh *drawn = panel->visual.mesh;
    return drawn && drawn != panel->dents.source &&
           drawn->vertex_count == panel->dents.own->vertex_count;
}

static void choose_mesh(Archive *archive, Panel *panel, bool is_dented) {
    panel->visual.mesh = is_dented ? panel->dents.own : panel->dents.source;
    if (panel->material == BRZ_MATERIAL_KEEP || !panel->visual.mesh) {
        return;
    }
    panel->visual.mesh = panel->recoloured = copy_mesh(archive, panel->visual.mesh);
    for (uint32_t i = 0; i < panel->recoloured->range_count; i++) {
        panel->recoloured->ranges[i].material = panel->material;
    }
}

void brz_archive_panel(Archive *archive, Panel *panel) {
    DentMesh *dents = &panel->dents;
    brz_archive_name(archive, &panel->name);
    brz_archive_visual(archive, &panel->visual);
    ARCHIVE_CHECK(archive, is_a_scale(panel->visual.scale), "a scale is 0");
    ARCHIVE_U32(archive, panel->material);
    brz_archive_held_mesh(archive, &dents->source);
    brz_archive_held_mesh(archive, &dents->rest);
    ARCHIVE_UINT(archive, dents->is_dented, dents->source && dents->rest);
    if (dents->is_dented && archive->mode != ARCHIVE_SURVEY) {
        archive_dents(archive, dents, panel->name);
    }
    bool is_shown = dents->is_dented && brz_archive_flag(archive, shows_dents(panel));
    if (is_loading(archive)) {
        choose_mesh(archive, panel, is_shown);
    }
}
