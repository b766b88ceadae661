import brisance
from stage import BLUE, Stage, kinds


class Snapshots(Stage):
    def build(self):
        self.vase = self.fx.adopt(self.box((3, 0, 0.25), mass=20, color=BLUE), amount=8)
        self.bricks = self.fx.adopt(self.wall(), demolition="local", material="brick")
        self.tower = self.fx.add_structure(
            self.box((6, 0, 1), (0.25, 0.25, 1)),
            shards={"amount": 10},
            anchors=[((5, -1, 0), (7, 1, 0.1))],
        )
        cart = self.box((9, 0, 0.25), mass=100)
        self.lid = self.fx.add_part(self.box((9, 0, 0.53), (0.25, 0.25, 0.02), mass=2), cart)
        self.stone = self.ball((12, 0, 5), (1, 0, 0))
        self.fx.keep(self.stone)

    def wreck(self):
        self.vase.demolish()
        self.bricks.demolish_region((0, 0, 1), 0.3)
        self.tower.demolish((6, 0, 1))
        self.lid.apply_damage(1000)
        self.fx.step(20)

    def scene(self):
        """Where each body of pybullet is, and its mass."""
        bodies = (body for body in self.bodies() if self.position(body)[0] < 1000)
        return sorted(tuple(round(n, 4) for n in (*self.position(b), self.mass(b))) for b in bodies)

    def test_a_load_undoes_a_wreck_and_another_brings_it_back(self):
        self.build()
        self.fx.step(5)
        whole, whole_scene = self.fx.save(), self.scene()
        self.wreck()
        wrecked, wrecked_scene = self.fx.save(), self.scene()
        self.fx.load(whole)
        self.assertEqual(self.scene(), whole_scene)
        self.assertEqual((self.vase.phase, self.lid.phase), ("whole", "locked"))
        self.assertEqual(self.tower.integrity, 1)
        self.assertEqual(kinds(self.fx.step(60), "demolition"), [])
        self.assertAlmostEqual(self.position(self.lid.body)[2], 0.53, delta=0.005)
        self.fx.load(bytearray(wrecked))
        self.assertEqual(self.scene(), wrecked_scene)
        self.assertEqual((len(self.vase.pieces), self.lid.phase), (8, "detached"))
        self.assertAlmostEqual(self.velocity(self.stone)[2], -10 * 25 / 240, places=3)

    def test_it_loads_in_another_client_with_the_looks_of_that_one(self):
        self.build()
        self.wreck()
        snapshot, scene, left = self.fx.save(), self.scene(), self.bricks.volume
        self.setUp()
        self.build()
        self.fx.load(snapshot)
        self.assertEqual(self.scene(), scene)
        self.assertAlmostEqual(self.bricks.volume, left)
        self.assertEqual(self.sim.getVisualShapeData(self.vase.pieces[0].body)[0][7], BLUE)
        self.bricks.demolish_region((0, 0.6, 1.6), 0.2)
        self.fx.step(60)
        self.assertLess(self.bricks.volume, left)

    def test_two_loads_run_on_alike(self):
        self.build()
        self.wreck()
        snapshot, ends = self.fx.save(), []
        for _ in range(2):
            self.setUp()
            self.build()
            self.fx.load(snapshot)
            self.fx.step(40)
            ends.append(self.scene())
        self.assertEqual(*ends)

    def test_what_was_made_since_goes_and_gives_back_its_bodies(self):
        bodies = [self.box((x, 0, 0.25), mass=5) for x in (0, 2, 4)]
        snapshot, scene = self.fx.save(), self.scene()
        cluster = self.fx.add_structure(bodies[0], kind="cluster")
        self.fx.add_part(bodies[1], bodies[2])
        self.fx.load(snapshot)
        self.assertEqual(self.scene(), scene)
        self.assertRaises(brisance.StateError, cluster.reset)
        self.assertEqual(self.fx.adopt(bodies[0]).body, bodies[0])

    def test_a_kept_body_that_was_adopted_and_broken_since_comes_back(self):
        body = self.box((0, 0, 0.25), mass=5)
        self.fx.keep(body)
        snapshot, scene = self.fx.save(), self.scene()
        self.fx.adopt(body).demolish()
        self.fx.load(snapshot)
        self.assertEqual((self.scene(), self.fx.rigids), (scene, ()))

    def test_what_was_destroyed_since_returns_and_takes_its_body_again(self):
        self.build()
        snapshot, scene = self.fx.save(), self.scene()
        for thing in (self.tower, self.lid, self.vase):
            thing.destroy()
        self.fx.load(snapshot)
        self.assertEqual(self.scene(), scene)

    def test_a_kept_body_keeps_its_own_filter(self):
        ghost = self.ball((0, 0, 0.2), (0, 0, -5))
        self.sim.setCollisionFilterGroupMask(ghost, -1, 0, 0)
        self.fx.keep(ghost)
        self.fx.load(self.fx.save())
        self.fx.step(40)
        self.assertLess(self.position(ghost)[2], -0.5)

    def test_a_refused_load_changes_nothing(self):
        self.build()
        snapshot = self.fx.save()
        self.wreck()
        self.sim.removeBody(self.stone)
        scene = self.scene()
        for bad in (b"", b"hello", snapshot[:-9], snapshot[:99] + b"?" + snapshot[100:]):
            self.assertRaisesRegex(brisance.ArgumentError, "snapshot", self.fx.load, bad)
        self.assertRaises(TypeError, self.fx.load, "level.snapshot")
        self.assertRaisesRegex(brisance.StateError, "body", self.fx.load, snapshot)
        self.assertEqual(self.scene(), scene)
        self.fx.step()

    def test_a_robot_cannot_be_kept(self):
        robot = self.sim.loadURDF("r2d2.urdf")
        self.assertRaisesRegex(brisance.UnsupportedError, "joints", self.fx.keep, robot)
