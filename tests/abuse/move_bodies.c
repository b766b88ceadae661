/* Moves on meshes, materials, visuals, and the flat API's bodies and joints. */
#include "abuse/player.h"

#include <brisance/bullet_joint.h>

static brz_vec3 any_size(Player *player) {
    return v3_narrow(v3_add(v3(0.3, 0.3, 0.3), any_vector(player, 0.25)));
}

brz_mesh any_mesh(Player *player) {
    brz_world *world = player->world;
    if (one_in(player, 3)) {
        return (brz_mesh){pick(player, MESHES)};
    }
    brz_mesh mesh = {0};
    PLAY(brz_mesh_create_box(world, any_size(player), 0, &mesh));
    if (one_in(player, 4)) {
        const brz_mesh halves[] = {mesh, mesh};
        const brz_pose poses[] = {pose_narrow(pose_identity()),
                                  pose_narrow(pose_at(any_vector(player, 0.8)))};
        PLAY(brz_mesh_merge(world, halves, poses, NULL, 2, &mesh));
    }
    keep(player, MESHES, mesh.bits);
    return mesh;
}

void move_assets(Player *player) {
    brz_world *world = player->world;
    brz_material_def material = brz_material_def_default();
    material.density = 200 + any_amount(player, 3000);
    material.break_speed = any_amount(player, 6);
    material.surface = "wood";
    brz_visual_def visual = brz_visual_def_default();
    switch (below(player, 9)) {
    case 0:
        PLAY(brz_mesh_destroy(world, (brz_mesh){pick(player, MESHES)}));
        break;
    case 1:
        PLAY(brz_model_destroy(world, (brz_model){pick(player, MODELS)}));
        break;
    case 2:
    case 3:
        CREATE(MATERIALS, brz_material, brz_material_create, material);
        break;
    case 4:
        PLAY(brz_material_set_def(world, (brz_material){pick(player, MATERIALS)}, &material));
        break;
    case 5:
        PLAY(brz_material_destroy(world, (brz_material){pick(player, MATERIALS)}));
        break;
    case 6:
        PLAY(brz_world_update_materials(world));
        break;
    case 7:
        visual.mesh = any_mesh(player);
        visual.body.bits = pick(player, BODIES);
        CREATE(VISUALS, brz_visual, brz_visual_create, visual);
        break;
    default:
        PLAY(brz_visual_destroy(world, (brz_visual){pick(player, VISUALS)}));
    }
}

static void add_body(Player *player) {
    brz_world *world = player->world;
    brz_bullet_body_def def = brz_bullet_body_def_default();
    def.pose = any_pose(player);
    def.motion = one_in(player, 3) ? (brz_motion)below(player, 3) : BRZ_MOTION_DYNAMIC;
    if (def.motion == BRZ_MOTION_DYNAMIC) {
        def.velocity = any_vector(player, 25);
    }
    brz_mesh mesh = any_mesh(player);
    uint32_t kind = below(player, 5);
    PLAY(kind == 0   ? brz_bullet_shape_create_sphere(world, 0.2F, &def.shape)
         : kind == 1 ? brz_bullet_shape_create_hulls(world, mesh, &def.shape)
         : kind == 2 ? brz_bullet_shape_create_triangles(world, mesh, &def.shape)
                     : brz_bullet_shape_create_box(world, any_size(player), &def.shape));
    CREATE(BODIES, brz_body, brz_bullet_body_create, def);
    PLAY(brz_bullet_shape_destroy(world, def.shape));
}

/* Takes up the body of whatever a ray meets: a piece, a structure's compound, a part. */
static void find_body(Player *player) {
    brz_bullet_ray_hit hit;
    if (PLAY(brz_bullet_cast_ray(player->world, v3(0, 8, 0), any_point(player), 0, &hit))) {
        keep(player, BODIES, hit.body.bits);
    }
}

static void join(Player *player, brz_body body) {
    brz_bullet_joint_def def = brz_bullet_joint_def_default();
    def.body = body;
    def.other.bits = one_in(player, 2) ? pick(player, BODIES) : 0;
    def.pose = any_pose(player);
    def.kind = (brz_bullet_joint_kind)below(player, 6);
    def.break_force = one_in(player, 3) ? any_amount(player, 100) : 0;
    CREATE(JOINTS, brz_bullet_joint, brz_bullet_joint_create, def);
}

void move_bodies(Player *player) {
    brz_world *world = player->world;
    brz_body body = {pick(player, BODIES)};
    brz_material material = {pick(player, MATERIALS)};
    switch (below(player, 18)) {
    case 0:
        PLAY(brz_body_set_pose(world, body, any_pose(player)));
        break;
    case 1:
        PLAY(brz_body_set_velocity(world, body, any_vector(player, 20), any_vector(player, 5)));
        break;
    case 2:
        PLAY(brz_body_apply_impulse(world, body, any_vector(player, 20), any_point(player)));
        break;
    case 3:
        PLAY(brz_body_set_filter(world, body, below(player, 4), below(player, 256)));
        break;
    case 4:
        PLAY(brz_body_set_material(world, body, material));
        break;
    case 5:
        PLAY(brz_body_set_child_material(world, body, below(player, 3), material));
        break;
    case 6:
        PLAY(brz_body_use_density(world, body, below(player, 2)));
        break;
    case 7:
        PLAY(brz_body_release(world, body));
        break;
    case 8:
        PLAY(brz_bullet_body_destroy(world, body));
        break;
    case 9:
        join(player, body);
        break;
    case 10:
        PLAY(brz_bullet_joint_destroy(world, (brz_bullet_joint){pick(player, JOINTS)}));
        break;
    case 11:
        PLAY(brz_bullet_find_contacts(world, body, &(uint32_t){0}));
        break;
    case 12:
    case 13:
        find_body(player);
        break;
    default:
        add_body(player);
    }
}
