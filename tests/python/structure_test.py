import brisance
from stage import BLUE, GRAVITY, RED, Stage, kinds

GROUND = [((-9, -9, -1), (9, 9, 0.05))]


class Towers(Stage):
    def tower(self, **options):
        """Five blocks of half a metre, the top one blue."""
        self.blocks = [
            self.box((0, 0, 0.25 + 0.5 * i), mass=300, color=BLUE if i == 4 else RED)
            for i in range(5)
        ]
        return self.fx.add_structure(self.blocks, anchors=GROUND, **options)

    def test_it_stands_and_each_shard_is_a_body_of_its_own(self):
        tower = self.tower()
        self.assertEqual(self.fx.step(60), [])
        self.assertEqual(tower.integrity, 1)
        for i, shard in enumerate(tower.shards):
            self.assertEqual(
                self.sim.rayTest((-1, 0, i / 2 + 0.2), (1, 0, i / 2 + 0.2))[0][0], shard.body
            )
            self.assertEqual(self.fx.find(shard.body), shard)

    def test_what_loses_its_support_falls_as_one_and_keeps_its_colours(self):
        tower = self.tower(amount=3, fade="destroy", lifetime=0, lifetime_variation=0)
        shards = tower.shards
        self.assertEqual(self.fx.shoot((-3, 0, 0.75), (1, 0, 0), radius=0).rigid, shards[1])
        event = self.run_until("group_freed", 2)
        self.assertEqual((event.structure, set(event.pieces)), (tower, set(shards[2:])))
        (cluster,) = {shard.body for shard in shards[2:]}
        self.assertAlmostEqual(self.mass(cluster), 900, places=2)
        self.assertAlmostEqual(tower.integrity, 0.2)
        colors = [
            color for color, body in self.picture((4, 0, 1.5), (0, 0, 1.5)) if body == cluster
        ]
        self.assertAlmostEqual(sum(b > r for r, _, b in colors) / len(colors), 1 / 3, delta=0.05)
        self.fx.step(60)
        self.assert_near(shards[4].centre, (0, 0, 2.25 - GRAVITY * (61 / 240) ** 2 / 2), 0.02)
        self.fx.step(30)
        self.assertAlmostEqual(shards[4].centre[2], 1.75, delta=0.04)

    def test_a_ball_breaks_the_shard_that_it_hits(self):
        tower = self.tower(amount=4)
        ball = self.ball((-1, 0, 1.75), (20, 0, 0), mass=1000)
        event = self.run_until("demolition")
        self.assertEqual((event.rigid, event.other), (tower.shards[3], ball))
        self.assertGreater(self.velocity(ball)[0], 10)

    def test_a_collapse_gives_the_user_s_bodies_back_and_a_reset_takes_them_again(self):
        tower = self.tower()
        tower.collapse()
        self.assertEqual(len(kinds(self.fx.step(), "bond_broken")), 4)
        self.assertEqual([shard.body for shard in tower.shards[1:]], self.blocks[1:])
        self.assert_near(self.position(self.blocks[4]), (0, 0, 2.25), 1e-3)
        tower.reset()
        self.fx.step()
        self.assertEqual(tower.integrity, 1)
        tower.destroy()
        self.assertEqual(self.bodies(), {self.floor, *self.blocks})
        self.assert_near(
            [self.position(b)[2] for b in self.blocks], (0.25, 0.75, 1.25, 1.75, 2.25), 1e-3
        )
        self.assertEqual({self.mass(block) for block in self.blocks}, {300})

    def test_a_weight_adds_to_the_stress_until_a_bond_breaks(self):
        weak = brisance.Material(compression_strength=200_000)
        tower = self.tower(use_stress=True, material=weak)
        self.fx.step(20)
        self.assertAlmostEqual(tower.worst_load, 1200 * GRAVITY / 0.25 / 200_000, delta=0.01)
        weight = self.box((0, 0, 2.6), (0.1, 0.1, 0.1), mass=1200)
        self.fx.step(120)
        self.assertAlmostEqual(tower.worst_load, 2400 * GRAVITY / 0.25 / 200_000, delta=0.05)
        self.sim.changeDynamics(weight, -1, mass=8000)
        self.assertEqual(self.run_until("bond_broken").cause, "stress")

    def test_the_user_may_remove_a_shard_or_a_cluster(self):
        tower = self.tower()
        shards = tower.shards
        self.sim.removeBody(shards[2].body)
        self.assertEqual(set(self.run_until("group_freed", 2).pieces), set(shards[3:]))
        self.sim.removeBody(shards[4].body)
        self.fx.step(2)
        self.assertEqual(tower.shards, shards[:2])
        self.assertEqual(self.sim.rayTest((0, 0, 9), (0, 0, 0))[0][0], shards[1].body)

    def test_a_refusal_changes_nothing(self):
        blocks = [self.box((0, 0, 0.25), mass=1), self.box((0, 0, 0.75), mass=1)]
        with self.assertRaises(brisance.StateError):
            self.fx.add_structure([*blocks, blocks[0]], anchors=GROUND)
        with self.assertRaisesRegex(brisance.ArgumentError, "low corner comes first"):
            self.fx.add_structure(blocks, anchors=[((1, 1, 1), (0, 0, 0))])
        with self.assertRaisesRegex(brisance.ArgumentError, "for one body"):
            self.fx.add_structure(blocks, shards={"amount": 3})
        self.fx.step()
        self.assertEqual(self.bodies(), {self.floor, *blocks})
        self.assertEqual([(self.fx.find(b), self.mass(b)) for b in blocks], [(None, 1)] * 2)


class Walls(Stage):
    def test_a_bomb_makes_a_hole_and_the_rest_stands(self):
        body = self.wall()
        wall = self.fx.add_structure(body, anchors=GROUND, shards={"amount": 40}, amount=2)
        self.assertEqual(len({shard.body for shard in wall.shards} - {None}), 40)
        self.assertAlmostEqual(sum(shard.mass for shard in wall.shards), 960, delta=0.1)
        # Any faster, and the pieces would break the shards about them.
        self.fx.explode((-0.1, 0, 1), range=0.3, damage=1000, impulse=50_000, max_speed=5)
        self.fx.step(60)
        self.assertTrue(0.5 < wall.integrity < 1, wall.integrity)
        pieces = {piece.body for shard in wall.shards for piece in shard.pieces}
        for piece in pieces:  # one may be wedged in the hole
            self.sim.resetBasePositionAndOrientation(piece, (5, piece, 1), (0, 0, 0, 1))
        self.assertEqual(self.sim.rayTest((-0.2, 0, 1), (0.2, 0, 1))[0][0], -1)
        standing = self.sim.rayTest((-1, 0.9, 0.1), (1, 0.9, 0.1))[0][0]
        self.assertIn(self.fx.find(standing), wall.shards)
        wall.destroy()
        self.assertEqual(self.bodies(), {self.floor, body, *pieces})
        self.assert_near(self.position(body), (0, 0, 1), 1e-9)

    def test_a_cluster_of_more_than_16_hulls_is_solid_all_over_and_breaks_on_landing(self):
        body = self.box((0, 0, 4), (1, 1, 0.1), mass=1)
        self.sim.resetBaseVelocity(body, (0, 0, -3))
        slab = self.fx.add_structure(body, kind="cluster", shards={"amount": 30}, demolition="none")
        (cluster,) = {shard.body for shard in slab.shards}
        self.assert_near(self.velocity(cluster), (0, 0, -3), 1e-5)
        for x, y, _ in (shard.centre for shard in slab.shards):
            self.assertEqual(self.sim.rayTest((x, y, 9), (x, y, 0))[0][0], cluster)
        event = self.run_until("demolition")
        self.assertEqual((event.structure, event.other), (slab, self.floor))
        self.fx.step(60)
        self.assertLess(slab.integrity, 1)
        self.assertGreater(min(shard.centre[2] for shard in slab.shards), 0)

    def test_a_call_frees_the_shards_about_a_point(self):
        wall = self.fx.add_structure(
            self.wall(),
            anchors=GROUND,
            shards={"amount": 40},
            cluster={"distance": 0.3, "distance_unit": "metres"},
        )
        wall.demolish((0, 0, 2))
        self.fx.step()
        loose = [shard for shard in wall.shards if self.mass(shard.body) > 0]
        self.assertTrue(loose and all(shard.centre[2] > 1.3 for shard in loose))
