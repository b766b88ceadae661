/* Settles the relief, and puts it in the form of a cut, from which pieces are drafted as usual. */
#include "fracture/cut/rough.h"

static void *extended(Arena *arena, const void *items, size_t count, size_t room, size_t size) {
    return memcpy(arena_allocate(arena, room, size), items, count * size);
}

static void move_points(const Cut *cut, Cut *twin) {
    const Relief *relief = &cut->rough->relief;
    uint32_t count = twin->point_count = relief->points.count;
    twin->points = SCRATCH(cut->arena, Vec3, count);
    twin->welded = extended(cut->arena, cut->welded, cut->point_count, count, sizeof(uint32_t));
    twin->weights = extended(cut->arena, cut->weights, cut->point_count - cut->first_made,
                             count - cut->first_made, sizeof(Weights));
    for (uint32_t i = 0; i < count; i++) {
        const ReliefPoint *point = &relief->points.items[i];
        if (i < cut->point_count) {
            Vec3 shift = out_of_noise_space(&relief->noise, point->shift);
            twin->points[i] = v3_add_scaled(cut->points[i], shift, 1 / cut->frame.unit);
        } else {
            Vec3 place = out_of_noise_space(&relief->noise, v3_add(point->rest, point->shift));
            twin->points[i] = into_frame(&cut->frame, place);
            twin->welded[i] = i;
        }
    }
}

static Weights weights_at(const Cut *twin, uint32_t triangle, const FragmentCorner *corner) {
    const uint32_t *corners = &twin->triangles[3 * triangle];
    Vec3 point = twin->points[corner->point];
    if (corner->place != IN_TRIANGLE) {
        uint32_t edge = name_of_corner(twin, triangle, corner).on_surface;
        Vec3 from = twin->points[twin->triangles[edge]];
        Vec3 along = v3_sub(twin->points[twin->triangles[twin->twins[edge]]], from);
        double share = v3_dot(v3_sub(point, from), along) / larger(v3_dot(along, along), 1e-300);
        return (Weights){(float)clamp(share, 0, 1), 0};
    }
    Vec3 a = twin->points[corners[0]], b = twin->points[corners[1]], c = twin->points[corners[2]];
    Vec3 normal = area_normal(a, b, c);
    double whole = larger(v3_dot(normal, normal), 1e-300);
    return (Weights){(float)clamp(v3_dot(normal, area_normal(a, point, c)) / whole, 0, 1),
                     (float)clamp(v3_dot(normal, area_normal(a, b, point)) / whole, 0, 1)};
}

static void copy_fragment(const Cut *cut, Cut *twin, uint32_t index, bool *is_weighed) {
    const ReliefFace *face = &cut->rough->faces[cut->patch_count + index];
    Fragment *fragment = &twin->fragments[index];
    if (face->point_count > fragment->corner_count) {
        fragment->corners = extended(cut->arena, fragment->corners, fragment->corner_count,
                                     face->point_count, sizeof(FragmentCorner));
    }
    for (; fragment->corner_count < face->point_count; fragment->corner_count++) {
        fragment->corners[fragment->corner_count] =
            (FragmentCorner){IN_TRIANGLE, NONE, NONE, face->points[fragment->corner_count]};
    }
    for (uint32_t i = 0; i < face->point_count; i++) {
        const FragmentCorner *corner = &fragment->corners[i];
        if (corner->place >= ON_EDGE && !is_weighed[corner->point]) {
            is_weighed[corner->point] = true;
            twin->weights[corner->point - cut->first_made] =
                weights_at(twin, fragment->triangle, corner);
        }
    }
}

void brz_make_rough_twin(Cut *cut) {
    Roughening *rough = cut->rough;
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        brz_number_inner_points(&rough->relief, &rough->faces[i]);
    }
    brz_settle_relief(&rough->relief, rough->faces, cut->patch_count + cut->fragment_count);
    Cut *twin = &rough->twin;
    *twin = *cut;
    move_points(cut, twin);
    twin->patches = SCRATCH(cut->arena, const Patch *, cut->patch_count);
    Patch *patches = SCRATCH(cut->arena, Patch, cut->patch_count);
    for (uint32_t i = 0; i < cut->patch_count; i++) {
        const ReliefFace *face = &rough->faces[i];
        twin->patches[i] = cut->patches[i];
        if (face->triangle_count == 0) {
            continue;
        }
        patches[i] = *cut->patches[i];
        patches[i].points = (uint32_t *)face->points;
        patches[i].triangles = face->triangles;
        patches[i].point_count = face->point_count;
        patches[i].triangle_count = face->triangle_count;
        patches[i].normals = face->spacing > 0 ? brz_shade_face(cut->arena, face, twin->points,
                                                                face_normal(cut, patches[i].face))
                                               : NULL;
        twin->patches[i] = &patches[i];
    }
    twin->fragments = extended(cut->arena, cut->fragments, cut->fragment_count, cut->fragment_count,
                               sizeof(Fragment));
    bool *is_weighed = SCRATCH_ZEROED(cut->arena, bool, twin->point_count);
    for (uint32_t i = 0; i < cut->fragment_count; i++) {
        copy_fragment(cut, twin, i, is_weighed);
    }
    twin->fragment_faces = rough->faces + cut->patch_count;
}
