"""Seeded random calls, mixed with those of a user who removes bodies and resets pybullet."""

import contextlib
import math
import os
import random

import brisance
from stage import GRAVITY, Stage

SEEDS = int(os.environ.get("BRZ_TEST_SEEDS", "3"))


class RandomCalls(Stage):
    def point(self):
        return self.random.uniform(-1, 1), self.random.uniform(-1, 1), self.random.uniform(0.3, 1.5)

    def own(self, position=None):
        body = self.box(position or self.point(), mass=self.random.choice([0, 20, 20]))
        self.users.add(body)
        return body

    def any_body(self):
        return self.random.choice(sorted(self.bodies() - {self.floor}) or [self.floor])

    def settings(self):
        fade = self.random.choice(["none", "destroy", "exclude", "move_down"])
        life = {"fade": fade, "lifetime": 0.02, "lifetime_variation": 0}
        demolition = self.random.choice(["runtime", "local"])
        return {"amount": 3, "depth": 2, "demolition": demolition, **life}

    def make_rigid(self):
        simulation = self.random.choice(["auto", "dynamic", "sleeping", "inactive", "kinematic"])
        self.things.append(self.fx.adopt(self.own(), simulation=simulation, **self.settings()))

    def make_structure(self):
        x, y, _ = self.point()
        kind = self.random.choice(["connectivity", "cluster"])
        options = {"kind": kind, **self.settings()}
        if kind == "connectivity":
            options["anchors"] = [((-9, -9, -1), (9, 9, 0.05))]
        if self.random.random() < 0.5:
            made = self.fx.add_structure(self.own((x, y, 0.25)), shards={"amount": 4}, **options)
        else:
            made = self.fx.add_structure([self.own((x, y, z / 4)) for z in (1, 3, 5)], **options)
        self.things += [made, *made.shards]

    def make_part(self):
        carrier = self.any_body()
        self.things.append(self.fx.add_part(self.own(), carrier, angular_high=(1, 0, 0)))

    def act(self):
        thing = self.random.choice(self.things) if self.things else None
        calls = {
            "demolish": [self.point()],
            "slice": [self.point(), (1, 0, 1)],
            "apply_damage": [60],
            "demolish_region": [getattr(thing, "centre", None), 0.15],
            **{name: [] for name in ("activate", "collapse", "repair", "reset", "destroy")},
        }
        names = [name for name in calls if hasattr(thing, name)]
        if names:
            name = self.random.choice(names)
            getattr(thing, name)(*calls[name])

    def step(self):
        for event in self.fx.step(3):
            self.things += event.pieces

    def use_a_tool(self):
        if self.random.random() < 0.5:
            self.fx.explode(self.point(), range=1, damage=200)
        else:
            self.fx.shoot((-4, *self.point()[1:]), (1, 0, 0))

    def save_or_load(self):
        if self.snapshots and self.random.random() < 0.5:
            self.fx.load(self.random.choice(self.snapshots))
        else:
            self.snapshots.append(self.fx.save())

    def remove(self):
        body = self.any_body()
        if self.random.random() < 0.1:
            self.sim.resetSimulation()
            self.sim.setGravity(0, 0, -GRAVITY)
            self.floor = self.box((0, 0, -1), (50, 50, 1))
            self.users.clear()
        elif body != self.floor:
            self.sim.removeBody(body)
            self.users.discard(body)

    def test_only_our_errors_arise_and_closing_leaves_just_the_user_s_bodies(self):
        calls = [self.make_rigid, self.make_structure, self.make_part, self.use_a_tool, self.remove]
        calls += [self.act, self.act, self.step, self.step, self.save_or_load]
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                self.doCleanups()
                self.setUp()
                self.random, self.users, self.things = random.Random(seed), set(), []
                accepted, self.snapshots = 0, []
                for _ in range(80):
                    with contextlib.suppress(brisance.Error):
                        self.random.choice(calls)()
                        accepted += 1
                self.assertGreater(accepted, 50)
                for body in self.bodies():
                    self.assertTrue(all(map(math.isfinite, self.position(body))))
                self.fx.close()
                self.assertEqual(self.bodies(), {self.floor, *self.users})
                self.assertEqual(self.sim.getNumConstraints(), 0)
