#include "soup.h"

#include "fixtures.h"
#include "geometry/triangles.h"
#include "support/check.h"
#include "support/solid_check.h"

void soup_add(Soup *soup, Vec3 a, Vec3 b, Vec3 c, uint32_t material) {
    assert_true(soup->count < SOUP_ROOM);
    soup->corners[soup->count][0] = v3_narrow(a);
    soup->corners[soup->count][1] = v3_narrow(b);
    soup->corners[soup->count][2] = v3_narrow(c);
    soup->materials[soup->count++] = material;
}

void soup_add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d, uint32_t material) {
    soup_add(soup, a, b, c, material);
    soup_add(soup, a, c, d, material);
}

void soup_add_mesh(Soup *soup, brz_world *world, brz_mesh mesh) {
    brz_mesh_view view = view_of(world, mesh);
    for (uint32_t i = 0; i < view.index_count; i += 3) {
        soup_add(soup, v3_widen(view.positions[view.indices[i]]),
                 v3_widen(view.positions[view.indices[i + 1]]),
                 v3_widen(view.positions[view.indices[i + 2]]), 0);
    }
}

void soup_remove(Soup *soup, uint32_t triangle) {
    soup->count--;
    memmove(soup->corners[triangle], soup->corners[soup->count], sizeof soup->corners[0]);
    soup->materials[triangle] = soup->materials[soup->count];
}

void soup_remove_facing(Soup *soup, Vec3 direction) {
    const uint32_t corners[] = {0, 1, 2};
    for (uint32_t t = soup->count; t-- > 0;) {
        if (v3_dot(v3_normalize(indexed_normal(soup->corners[t], corners)), direction) > 0.999) {
            soup_remove(soup, t);
        }
    }
}

void soup_flip(Soup *soup, uint32_t triangle) {
    brz_vec3 first = soup->corners[triangle][0];
    soup->corners[triangle][0] = soup->corners[triangle][1];
    soup->corners[triangle][1] = first;
}

void soup_split(Soup *soup, uint32_t triangle) {
    brz_vec3 *corners = soup->corners[triangle];
    Vec3 middle = v3_lerp(v3_widen(corners[0]), v3_widen(corners[1]), 0.5);
    soup_add(soup, middle, v3_widen(corners[1]), v3_widen(corners[2]), soup->materials[triangle]);
    corners[1] = v3_narrow(middle);
}

brz_mesh soup_mesh(const Soup *soup, brz_world *world) {
    brz_mesh_def def = brz_mesh_def_default();
    def.positions = def.uvs = soup->corners;
    def.uv_stride = sizeof(brz_vec3);
    def.materials = soup->materials;
    def.vertex_count = 3 * soup->count;
    brz_mesh mesh = {0};
    assert_ok(world, brz_mesh_create(world, &def, &mesh));
    return mesh;
}

brz_mesh_report checked_repair(brz_world *world, brz_mesh mesh, const brz_repair_def *def,
                               brz_mesh_view *view) {
    brz_mesh repaired = {0};
    assert_ok(world, brz_mesh_repair(world, mesh, def, &repaired));
    brz_mesh_report report = checked_report(world, repaired);
    brz_mesh_view result = view_of(world, repaired);
    SolidCheck check = check_solid(&result);
    assert_int_equal(check.open_edges, 0);
    assert_between(check.folded_area / check.area, 0, 1e-5);
    assert_near(check.volume / (report.volume + report.shared_volume), 1, 2e-6);
    double inward = 0;
    for (uint32_t i = 0; i < result.index_count; i += 3) {
        Vec3 face = indexed_normal(result.positions, &result.indices[i]);
        inward -= smaller(0, v3_dot(face, v3_widen(result.normals[result.indices[i]])));
    }
    assert_between(inward / check.area, 0, 0.002);
    if (view) {
        *view = result;
    }
    return report;
}
