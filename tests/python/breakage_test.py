"""How materials break, hollow things, and the budget."""

import brisance
from stage import Stage, kinds


class Breakage(Stage):
    def slenderness(self, **options):
        """The mean length of a cube's pieces, over their thickness."""
        beam = self.fx.adopt(self.box((0, 0, 5), (0.3, 0.3, 0.4)), amount=20, **options)
        beam.demolish()
        boxes = [self.sim.getAABB(piece.body) for piece in beam.pieces]
        return sum((b[2] - a[2]) / (b[0] - a[0]) for a, b in boxes) / len(boxes)

    def test_wood_splinters_only_when_asked_and_a_setting_still_wins(self):
        self.assertLess(self.slenderness(material="wood"), 1.5)
        self.assertGreater(self.slenderness(material="wood", like_material=True), 2)
        lumps = self.slenderness(material="wood", like_material=True, pattern="voronoi")
        self.assertLess(lumps, 1.5)
        stone = brisance.Material("dense_rock", breaks_like="splinters")
        self.assertGreater(self.slenderness(material=stone, like_material=True), 2)

    def test_a_hollow_box_breaks_into_its_walls(self):
        box = self.fx.adopt(self.box((0, 0, 1), (0.5, 0.5, 0.5)), hollow=0.05)
        box.demolish()
        self.assertAlmostEqual(sum(piece.volume for piece in box.pieces), 1 - 0.9**3, places=3)
        self.assertEqual(self.sim.rayTest((-0.3, 0, 1), (0.3, 0, 1))[0][0], -1)

    def test_a_structure_is_divided_as_its_material_and_hollow_too(self):
        house = self.fx.add_structure(
            self.box((0, 0, 1), (1, 1, 1)),
            anchors=[((-2, -2, 0), (2, 2, 0.1))],
            shards={"amount": 20},
            like_material=True,
            hollow=0.2,
        )
        self.assertGreater(len(house.shards), 20)  # concrete has chips
        self.assertAlmostEqual(sum(s.volume for s in house.shards), 8 - 1.6**3, delta=0.05)

    def test_bad_values_are_refused(self):
        body = self.wall()
        self.assertRaisesRegex(ValueError, "hollow is 0", self.fx.adopt, body, hollow=0)
        self.assertRaisesRegex(TypeError, "hollow is True", self.fx.adopt, body, hollow=True)
        self.assertRaisesRegex(TypeError, "like_material", self.fx.adopt, body, like_material="no")
        self.assertEqual(self.fx.adopt(body).phase, "whole")


class Budget(Stage):
    def steps_of_demolitions(self):
        """Eight boxes land at once."""
        for i in range(8):
            body = self.box((2 * i, 0, 0.3), mass=100)
            self.sim.resetBaseVelocity(body, (0, 0, -20))
            self.fx.adopt(body, amount=20)
        return [i for i in range(40) for _ in kinds(self.fx.step(), "demolition")]

    def test_without_one_all_break_in_one_step(self):
        steps = self.steps_of_demolitions()
        self.assertEqual((len(steps), len(set(steps)), self.fx.budget.steps_short), (8, 1, 0))

    def test_with_one_they_take_turns_and_none_is_lost(self):
        self.fx.set_budget(1500)
        steps = self.steps_of_demolitions()
        self.assertEqual(len(steps), 8)
        self.assertGreater(len(set(steps)), 3)
        self.assertGreater(self.fx.budget.steps_short, 2)
        self.assertEqual(self.fx.budget.put_off, 0)

    def test_crumbs_go_while_debris_is_over_its_share(self):
        box = self.fx.adopt(self.box((0, 0, 1), (0.1, 0.1, 0.1), mass=10), amount=60)
        box.demolish()
        self.fx.set_budget(200, crumb_size=0)
        self.fx.step(3)
        self.assertEqual(len(box.pieces), 60)
        self.fx.set_budget(200, crumb_size=0.5)
        effects = kinds(self.fx.step(3), "effect")
        self.assertGreater(len(effects), 20)
        self.assertEqual(len(effects), 60 - len(box.pieces))
        self.assertEqual(len(effects), self.fx.budget.crumbs_removed)

    def test_it_can_be_lifted_and_bad_ones_are_refused(self):
        self.fx.set_budget(1500)
        self.fx.set_budget(None)
        for work in (0, -1, 2**32):
            self.assertRaisesRegex(brisance.ArgumentError, "work is", self.fx.set_budget, work)
        self.assertRaises(TypeError, self.fx.set_budget, 1.5)
        self.assertEqual(len(set(self.steps_of_demolitions())), 1)
