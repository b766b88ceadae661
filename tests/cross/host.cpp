// A game with its own Bullet world, which shoots, bombs and rams walls that take local damage.
//
//   cross_host [write FILE | read FILE]...
//
// `write` plays as an authority, and stores what happened. `read` checks such a file, which may
// come from another platform: a follower must get the same meshes from its snapshot and records,
// and the pieces that no simulation had a hand in must be those that this platform makes.
#include "consumers/cxx/level.h"
#include "consumers/expect.h"

#include <brisance/bullet.hpp>

#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#define EXPECT_OK(call) expect_that((call) == BRZ_OK, brz_world_error(world), __FILE__, __LINE__)

namespace {

// A file is a row of these, each after its size. All three platforms are little-endian.
enum Entry { CUT_HASH, SNAPSHOT, SNAPSHOT_HASH, FINAL_HASH, FIRST_RECORD };
using Entries = std::vector<std::string>;

void write_entries(const char *path, const Entries &entries) {
    std::ofstream file(path, std::ios::binary);
    for (const std::string &entry : entries) {
        const auto size = static_cast<uint32_t>(entry.size());
        file.write(reinterpret_cast<const char *>(&size), sizeof size) << entry;
    }
    EXPECT(file.flush().good());
}

Entries read_entries(const char *path) {
    std::ifstream file(path, std::ios::binary);
    Entries entries;
    for (uint32_t size; file.read(reinterpret_cast<char *>(&size), sizeof size);) {
        entries.emplace_back(size, '\0');
        EXPECT(file.read(&entries.back()[0], static_cast<std::streamsize>(size)).good());
    }
    EXPECT(entries.size() > FIRST_RECORD);
    return entries;
}

// FNV-1a.
template <typename Item> void add_to_hash(uint64_t &hash, const Item *items, size_t count) {
    for (size_t i = 0; items && i < count * sizeof(Item); i++) {
        hash = (hash ^ reinterpret_cast<const unsigned char *>(items)[i]) * 0x100000001b3U;
    }
}

struct Game {
    Level level;
    brz_world *world = brz::attach(&level.dynamics);
    brz_rigid brick, concrete, glass;
    uint32_t demolitions = 0;

    explicit Game(brz_role role) {
        EXPECT(world != nullptr);
        brick = add_wall(0, BRZ_PRESET_BRICK, BRZ_DEMOLITION_LOCAL);
        concrete = add_wall(5, BRZ_PRESET_CONCRETE, BRZ_DEMOLITION_LOCAL);
        glass = add_wall(-5, BRZ_PRESET_GLASS, BRZ_DEMOLITION_RUNTIME);
        brz_replication_def def = brz_replication_def_default();
        def.role = role;
        EXPECT_OK(brz_world_set_replication(world, &def));
    }

    Game(const Game &) = delete;

    ~Game() {
        brz_world_destroy(world);
    }

    brz_rigid add_wall(double x, brz_preset preset, brz_demolition demolition) {
        brz_rigid_def def = brz_rigid_def_default();
        def.demolition = demolition;
        def.material = brz_material_preset(world, preset);
        btRigidBody *body = level.add_box(0, vec(1.5, 1.5, 0.1), vec(x, 1.5, 0));
        const brz_rigid wall = brz::adopt(world, body, def);
        EXPECT(wall.bits != 0);
        return wall;
    }

    brz_rigid_state state_of(brz_rigid rigid) const {
        brz_rigid_state state = {};
        EXPECT_OK(brz_rigid_get_state(world, rigid, &state));
        return state;
    }

    // Of every Rigid's id, volume and mesh, in any order.
    std::string hash() const {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
            const brz_rigid_state rigid = state_of(brz_world_rigid_at(world, i));
            brz_visual_state visual = {};
            brz_mesh_view mesh = {};
            if (rigid.visual.bits == 0) {
                continue;
            }
            EXPECT_OK(brz_visual_get_state(world, rigid.visual, &visual));
            EXPECT_OK(brz_mesh_get_view(world, visual.mesh, &mesh));
            uint64_t own = rigid.id;
            add_to_hash(own, &rigid.volume, 1);
            add_to_hash(own, mesh.positions, mesh.vertex_count);
            add_to_hash(own, mesh.normals, mesh.vertex_count);
            add_to_hash(own, mesh.uvs, 2 * mesh.vertex_count);
            add_to_hash(own, mesh.indices, mesh.index_count);
            sum += own;
        }
        return std::to_string(sum);
    }

    // A follower warns of pieces whose vertices are not the authority's.
    void take_events() {
        while (const brz_event *event = brz_world_poll_event(world)) {
            expect_that(event->kind != BRZ_EVENT_WARNING, event->name, __FILE__, __LINE__);
            demolitions += event->kind == BRZ_EVENT_DEMOLITION;
        }
    }

    void run(int steps) {
        level.run(steps);
        take_events();
    }

    void cut() {
        const brz_dvec3 point = {-5.3, 1.2, 0.1};
        EXPECT_OK(brz_rigid_demolish_region(world, brick, {-0.9, 2.2, 0.1}, 0.3F));
        EXPECT_OK(brz_rigid_demolish_region(world, concrete, {4.2, 2.2, 0}, 0.25F));
        EXPECT_OK(brz_rigid_demolish(world, glass, &point));
    }

    void shoot(double x, double y) {
        brz_gun gun;
        brz_shot shot;
        EXPECT_OK(brz_gun_create(world, nullptr, &gun));
        EXPECT_OK(brz_gun_fire(world, gun, {x, y, 5}, {0.01, 0.02, -1}, &shot));
        EXPECT(shot.rigid.bits == brick.bits);
    }

    void bomb(brz_dvec3 position) {
        brz_bomb_def def = brz_bomb_def_default();
        def.position = position;
        def.range = 0.6F;
        brz_bomb handle;
        EXPECT_OK(brz_bomb_create(world, &def, &handle));
        EXPECT_OK(brz_bomb_explode(world, handle));
    }

    std::string save() {
        const void *bytes = nullptr;
        size_t size = 0;
        EXPECT_OK(brz_world_save(world, &bytes, &size));
        return {static_cast<const char *>(bytes), size};
    }

    void follow(const Entries &entries) {
        for (size_t i = FIRST_RECORD; i < entries.size(); i++) {
            EXPECT_OK(brz_world_apply_record(world, entries[i].data(), entries[i].size()));
            take_events();
        }
    }

    // The walls stand with their holes, and the debris lies on the floor, much of it frozen.
    void expect_ruin() const {
        const double whole = 3 * 3 * 0.2;
        for (const brz_rigid wall : {brick, concrete}) {
            EXPECT(state_of(wall).phase == BRZ_RIGID_WHOLE);
            EXPECT(state_of(wall).volume > 0.5 * whole && state_of(wall).volume < 0.995 * whole);
        }
        for (uint32_t i = 0; i < brz_world_rigid_count(world); i++) {
            const brz_rigid_state rigid = state_of(brz_world_rigid_at(world, i));
            EXPECT(rigid.body.bits == 0 || (rigid.centre.y > -0.01 && rigid.centre.y < 20));
        }
        brz_debris_state debris = {};
        EXPECT_OK(brz_world_get_debris_state(world, &debris));
        EXPECT(debris.frozen >= 20);
    }
};

Entries play() {
    Game game(BRZ_ROLE_AUTHORITY);
    Entries entries(FIRST_RECORD);
    game.cut();
    entries[CUT_HASH] = game.hash();
    game.run(10);
    game.shoot(1, 2.4);
    game.shoot(-1, 0.7);
    game.run(10);
    entries[SNAPSHOT] = game.save();
    entries[SNAPSHOT_HASH] = game.hash();
    game.bomb({5.4, 1, 0.1});
    const btRigidBody *ball = game.level.throw_ball();
    game.run(160);
    EXPECT(ball->getWorldTransform().getOrigin().z() > 2);
    EXPECT(game.demolitions >= 7);
    game.expect_ruin();
    entries[FINAL_HASH] = game.hash();
    size_t size = 0;
    while (const void *record = brz_world_poll_record(game.world, &size, nullptr)) {
        entries.emplace_back(static_cast<const char *>(record), size);
    }
    printf("%u Rigids, %u records\n", brz_world_rigid_count(game.world),
           static_cast<unsigned>(entries.size() - FIRST_RECORD));
    return entries;
}

void check_cuts(const Entries &entries) {
    Game game(BRZ_ROLE_AUTHORITY);
    game.cut();
    EXPECT(game.hash() == entries[CUT_HASH]);
}

void check_records(const Entries &entries) {
    Game game(BRZ_ROLE_FOLLOWER);
    game.follow(entries);
    EXPECT(game.hash() == entries[FINAL_HASH]);
}

void check_late_joining(const Entries &entries) {
    Game game(BRZ_ROLE_FOLLOWER);
    brz_world *world = game.world;
    EXPECT_OK(brz_world_load(world, entries[SNAPSHOT].data(), entries[SNAPSHOT].size()));
    EXPECT(game.hash() == entries[SNAPSHOT_HASH]);
    EXPECT(game.save() == entries[SNAPSHOT]);
    game.run(5);
    game.follow(entries);
    EXPECT(game.hash() == entries[FINAL_HASH]);
}

} // namespace

int main(int count, char **words) {
    EXPECT(count > 1 && count % 2 == 1);
    for (int i = 1; i < count; i += 2) {
        printf("%s %s\n", words[i], words[i + 1]);
        (void)fflush(stdout);
        if (strcmp(words[i], "write") == 0) {
            write_entries(words[i + 1], play());
            continue;
        }
        EXPECT(strcmp(words[i], "read") == 0);
        const Entries entries = read_entries(words[i + 1]);
        check_cuts(entries);
        check_records(entries);
        check_late_joining(entries);
    }
    return 0;
}
