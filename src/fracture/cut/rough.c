/* Describes a cut to rough/relief.h: which faces there are, and where each point may move. */
#include "fracture/cut/rough.h"

#include "base/random.h"

/* The spacing is this share of the geometric mean of the reaches of a piece and of the whole. So a
 * large piece has both larger bumps and more of them. */
#define SPACING 0.125
/* The most points to the reach of a piece, from its middle. */
#define FINEST_DETAIL 24.0
/* Points to a bump of a given size. */
#define BUMP_DETAIL 2.5
/* A point on an edge of the surface goes at most this share of the way to its end. */
#define LONGEST_SLIDE 0.8

static Vec3 in_noise_space(const Cut *cut, Vec3 point) {
    return into_noise_space(&cut->rough->relief.noise, out_of_frame(&cut->frame, point));
}

static Vec3 rest_of(const Cut *cut, uint32_t point) {
    return cut->rough->relief.points.items[point].rest;
}

static Vec3 outward_in_noise_space(const Cut *cut, uint32_t triangle) {
    const uint32_t *corners = &cut->triangles[3 * triangle];
    return area_normal(rest_of(cut, corners[0]), rest_of(cut, corners[1]),
                       rest_of(cut, corners[2]));
}

uint32_t brz_start_roughening(Cut *cut) {
    const brz_fracture_def *def = cut->def;
    Roughening *rough = cut->rough = SCRATCH_ZEROED(cut->arena, Roughening, 1);
    Relief *relief = &rough->relief;
    relief->arena = cut->arena;
    relief->tolerance = WELD_DISTANCE * cut->frame.unit;
    relief->noise = (Noise){mix_seeds(def->seed, 0x726f756768U), def->roughness, def->rough_depth,
                            cut->grain, factor_of_stretch(def->rough_grain)};
    SCRATCH_RESERVE(cut->arena, &relief->points, cut->point_count + 16 * (size_t)cut->patch_count);
    for (uint32_t i = 0; i < cut->point_count; i++) {
        ARRAY_APPEND(&relief->points, (ReliefPoint){.rest = in_noise_space(cut, cut->points[i])});
    }
    Vec3 middle = in_noise_space(cut, v3(0, 0, 0));
    for (uint32_t i = 0; i < cut->solid->point_count; i++) {
        Vec3 arm = v3_sub(rest_of(cut, i), middle);
        rough->reach = larger(rough->reach, v3_dot(arm, arm));
    }
    rough->reach = sqrt(rough->reach);
    rough->spacings = SCRATCH(cut->arena, double, cut->pieces->piece_count);
    rough->guards = SCRATCH(cut->arena, IndexList, cut->component_count);
    return cut->pieces->piece_count;
}

static IndexList find_guards(const Cut *cut, Worker *worker, const Component *component) {
    IndexList found = {SCRATCH(worker->scratch, uint32_t, component->items.count), 0};
    for (uint32_t i = 0; i < component->items.count; i++) {
        uint32_t item = component->items.items[i];
        if (item >= first_patch_item(cut)) {
            continue;
        }
        uint32_t t = item < first_fragment_item(cut) ? item : fragment_of_item(cut, item)->triangle;
        const uint32_t *corners = &cut->triangles[3 * t];
        Vec3 sight = v3_sub(cut->points[corners[0]], component->centre);
        if (v3_dot(outward_of(cut, corners), sight) <= 0) {
            found.items[found.count++] = t;
        }
    }
    found.items = memcpy(SCRATCH(worker->keep, uint32_t, found.count), found.items,
                         found.count * sizeof *found.items);
    return found;
}

void brz_survey_piece(Cut *cut, Worker *worker, uint32_t piece) {
    IndexList components = bucket_at(&cut->piece_components, piece);
    Vec3 middle = in_noise_space(cut, centre_of_components(cut, components));
    double squared = 0;
    for (uint32_t c = 0; c < components.count; c++) {
        const Component *component = &cut->components[components.items[c]];
        cut->rough->guards[components.items[c]] = find_guards(cut, worker, component);
        for (uint32_t i = 0; i < component->items.count; i++) {
            uint32_t item = component->items.items[i];
            const Patch *patch = item >= first_patch_item(cut) ? patch_of_item(cut, item) : NULL;
            for (uint32_t k = 0; patch && k < patch->point_count; k++) {
                Vec3 arm = v3_sub(rest_of(cut, patch->points[k]), middle);
                squared = larger(squared, v3_dot(arm, arm));
            }
        }
    }
    double reach = sqrt(squared), size = cut->def->rough_size;
    double spacing = size > 0 ? size / BUMP_DETAIL : SPACING * sqrt(reach * cut->rough->reach);
    cut->rough->spacings[piece] =
        clamp(spacing, reach / FINEST_DETAIL, size > 0 ? reach : reach / 2);
}

/* A patch inside a piece has no spacing, nor has one beside a sliver that was dropped. */
static ReliefFace face_of_patch(const Cut *cut, uint32_t index) {
    const Patch *patch = cut->patches[index];
    const Roughening *rough = cut->rough;
    uint32_t sides[2] = {component_beside(cut, index, 0), component_beside(cut, index, 1)};
    uint32_t pieces[2];
    ReliefFace face = {patch->points, patch->triangles, patch->point_count, patch->triangle_count,
                       .spacing = INFINITY};
    face.normal = out_of_noise_space(&rough->relief.noise, face_normal(cut, patch->face));
    face.normal = v3_normalize(face.normal);
    for (int side = 0; side < 2; side++) {
        pieces[side] = sides[side] == NONE ? NONE : cut->component_pieces[sides[side]];
        if (sides[side] != NONE) {
            face.eyes[face.eye_count++] = in_noise_space(cut, cut->components[sides[side]].centre);
            face.spacing = smaller(face.spacing, rough->spacings[pieces[side]]);
        }
    }
    face.spacing = larger(face.spacing, 64 * rough->relief.tolerance);
    face.spacing = pieces[0] == pieces[1] || face.eye_count < 2 ? 0 : face.spacing;
    return face;
}

static bool is_reached(const Relief *relief, const uint32_t *points, uint32_t count) {
    bool is_found = false;
    for (uint32_t i = 0; i < count; i++) {
        is_found |= relief->points.items[points[i]].spacing > 0;
    }
    return is_found;
}

/* A fan, less the triangles that welding has closed. It is empty if nothing of it moves. */
static ReliefFace face_of_fragment(const Cut *cut, const Fragment *fragment) {
    uint32_t count = fragment->corner_count, corner_count = 0;
    uint32_t *points = SCRATCH(cut->arena, uint32_t, 4 * count), *triangles = points + count;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = cut->welded[fragment->corners[i].point];
    }
    if (!is_reached(&cut->rough->relief, points, count)) {
        return (ReliefFace){0};
    }
    for (uint32_t i = 0, previous = 0; i < count; i++) {
        uint32_t first = 0;
        while (points[first] != points[i]) {
            first++;
        }
        if (is_triangle(0, previous, first)) {
            triangles[corner_count++] = 0;
            triangles[corner_count++] = previous;
            triangles[corner_count++] = first;
        }
        previous = first;
    }
    Vec3 normal = v3_normalize(outward_in_noise_space(cut, fragment->triangle));
    return (ReliefFace){points, triangles, count, corner_count / 3, .normal = normal};
}

static Vec3 along_edge(Vec3 shift, Vec3 point, Vec3 from, Vec3 to) {
    Vec3 edge = v3_sub(to, from);
    double squared = larger(v3_dot(edge, edge), TINY * TINY);
    double share = clamp(v3_dot(v3_sub(point, from), edge) / squared, 0, 1);
    return v3_scale(edge, clamp(v3_dot(shift, edge) / squared, -LONGEST_SLIDE * share,
                                LONGEST_SLIDE * (1 - share)));
}

/* Once is enough for each point. */
static void keep_in_surface(const Cut *cut, const Fragment *fragment, Vec3 normal, bool *is_kept) {
    const uint32_t *corners = &cut->triangles[3 * fragment->triangle];
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        const FragmentCorner *corner = &fragment->corners[i];
        ReliefPoint *point = &cut->rough->relief.points.items[corner->point];
        uint32_t edge = corner->place - ON_EDGE;
        if (corner->place >= ON_EDGE && !is_kept[corner->point]) {
            is_kept[corner->point] = true;
            point->shift = corner->place == IN_TRIANGLE
                               ? within_plane(point->shift, normal)
                               : along_edge(point->shift, point->rest, rest_of(cut, corners[edge]),
                                            rest_of(cut, corners[(edge + 1) % 3]));
        }
    }
}

static bool is_cell_corner(const Cut *cut, uint32_t point) {
    return point >= cut->solid->point_count && point < cut->first_made;
}

/* The solid's own points stay, and so does a point of the surface that stands for several. */
static void shift_points(const Cut *cut) {
    Relief *relief = &cut->rough->relief;
    ReliefPoint *points = relief->points.items;
    for (uint32_t i = cut->solid->point_count; i < cut->point_count; i++) {
        if (points[i].spacing > 0) {
            points[i].shift =
                brz_noise_shift(&relief->noise, points[i].rest, points[i].spacing, false);
        }
    }
    for (uint32_t i = 0; i < cut->point_count; i++) {
        uint32_t welded = cut->welded[i];
        if (welded != i && !(is_cell_corner(cut, i) && is_cell_corner(cut, welded))) {
            points[welded].shift = v3(0, 0, 0);
        }
    }
}

uint32_t brz_plan_rough_faces(Cut *cut) {
    Roughening *rough = cut->rough;
    Relief *relief = &rough->relief;
    rough->faces = SCRATCH(cut->arena, ReliefFace, cut->patch_count + cut->fragment_count);
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        rough->faces[i] = face_of_patch(cut, i);
        if (rough->faces[i].spacing > 0) {
            brz_add_rough_face(relief, &rough->faces[i]);
        }
    }
    /* One that is not drawn still keeps the two cells of its piece from crossing. */
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        if (is_reached(relief, rough->faces[i].points, rough->faces[i].point_count)) {
            SCRATCH_PUSH(cut->arena, &rough->divided, i);
        } else {
            rough->faces[i] = (ReliefFace){0};
        }
    }
    shift_points(cut);
    bool *is_kept = SCRATCH_ZEROED(cut->arena, bool, cut->point_count);
    for (uint32_t i = 0; i < cut->fragment_count; i++) {
        const Fragment *fragment = &cut->fragments[i];
        ReliefFace *face = &rough->faces[cut->patch_count + i];
        *face = face_of_fragment(cut, fragment);
        if (face->point_count == 0) {
            continue;
        }
        keep_in_surface(cut, fragment, face->normal, is_kept);
        if (brz_add_outer_outline(relief, face->points, face->point_count, fragment->triangle,
                                  face->normal) &&
            face->triangle_count > 0) {
            SCRATCH_PUSH(cut->arena, &rough->divided, cut->patch_count + i);
        }
    }
    /* Such an edge may be one of a triangle that was not split. */
    for (uint32_t at = 0; at < relief->seams.count; at++) {
        Seam *seam = &relief->seams.items[at];
        seam->spacing = seam->high < cut->solid->point_count ? 0 : seam->spacing;
    }
    brz_divide_seams(relief);
    return rough->divided.count;
}

void brz_divide_rough_face(Cut *cut, Worker *worker, uint32_t index) {
    Roughening *rough = cut->rough;
    uint32_t number = rough->divided.items[index];
    ReliefFace *face = &rough->faces[number];
    brz_divide_face(&rough->relief, worker->keep, worker->scratch, face);
    /* With nothing beyond it, it stands for the outer surface. */
    for (uint32_t t = 0;
         number < cut->patch_count && face->eye_count < 2 && t < face->triangle_count; t++) {
        SCRATCH_PUSH(worker->keep, &face->guards, (Guard){t, NULL});
    }
    for (uint32_t side = 0; side < 2 && face->eye_count == 2; side++) {
        IndexList guards = rough->guards[component_beside(cut, number, side)];
        IndexList own = {SCRATCH(worker->scratch, uint32_t, guards.count), 0};
        for (uint32_t i = 0; i < guards.count; i++) {
            own.items[own.count] = guards.items[i];
            own.count += cut->solid->triangle_parts[guards.items[i]] == cut->patches[number]->part;
        }
        brz_guard_face(&rough->relief, worker->keep, worker->scratch, face, cut->triangles,
                       own.items, own.count);
    }
}
