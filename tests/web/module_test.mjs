// brisance.js, as another page would use it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";

import { openBrowser } from "./browser.mjs";
import { CORNERS, TRIANGLES } from "./glb.mjs";

/* global brisance, box, yard, wait */
let browser;

before(async () => {
  browser = await openBrowser();
  await browser.page.goto("blank.html");
  await browser.page.evaluate(
    async ([corners, triangles]) => {
      window.brisance = await import("./brisance.js");
      window.box = (...size) => ({
        positions: new Float32Array(corners.map((at, i) => (at - 0.5) * size[i % 3])),
        indices: new Uint32Array(triangles),
      });
      window.yard = async (options) => {
        const world = await brisance.World.create(options);
        world.add({
          mesh: box(50, 2, 50),
          position: { x: 0, y: -1, z: 0 },
          fixed: true,
          breaks: "never",
        });
        return world;
      };
      window.wait = (world, steps) => {
        for (let i = 0; i < steps; i++) world.advance(brisance.TIME_STEP);
      };
    },
    [CORNERS, TRIANGLES],
  );
});
after(() => browser.close());

const near = (actual, wanted, tolerance) =>
  assert.ok(Math.abs(actual - wanted) <= tolerance, `${actual} is not near ${wanted}`);

test("a round leaves a hole, the changes draw what is left, and a reset mends it", async () => {
  const seen = await browser.page.evaluate(async () => {
    const world = await yard();
    const wall = world.add({
      mesh: { ...box(2, 2, 0.1), looks: 7 },
      material: "brick",
      fixed: true,
      position: { x: 0, y: 1, z: 0 },
    });
    const met = (x) => world.castRay({ x, y: 1, z: 1 }, { x, y: 1, z: -1 })?.thing === wall;
    const meshes = new Map();
    const drawn = () => {
      for (const { slot, isGone, mesh } of world.takeChanges()) {
        if (isGone) meshes.delete(slot);
        else if (mesh) meshes.set(slot, mesh);
      }
      return [...meshes.values()].flatMap((mesh) => mesh.ranges).filter(({ look }) => look === 7);
    };
    const first = drawn();
    world.shoot({ x: 0, y: 1, z: 5 }, { x: 0, y: 0, z: -1 }, { radius: 0.2 });
    const hole = world.takeEvents().find(({ kind }) => kind === "demolition");
    const loose = meshes.size + hole.pieces;
    wait(world, 400);
    const holed = {
      met: [met(0), met(0.8)],
      volume: wall.volume + hole.volume,
      isCut: drawn().some((range) => range.isCut),
    };
    const batched = meshes.size;
    const still = (wait(world, 5), world.takeChanges().length);
    wall.reset();
    const mended = { met: met(0), pieces: world.pieceCount, ranges: drawn() };
    return {
      first,
      hole: { ...hole, thing: hole.thing === wall },
      holed,
      loose,
      batched,
      still,
      mended,
    };
  });
  assert.deepEqual(seen.first, [{ start: 0, count: 36, look: 7, isCut: false }]);
  assert.ok(seen.hole.thing && seen.hole.name === "brick");
  near(seen.hole.volume, Math.PI * 0.2 ** 2 * 0.1, 0.01);
  near(seen.holed.volume, 0.4, 1e-4);
  assert.deepEqual([seen.holed.met, seen.holed.isCut], [[false, true], true]);
  assert.ok(seen.batched < seen.loose, `${seen.batched} meshes draw ${seen.loose} things`);
  assert.equal(seen.still, 0);
  assert.deepEqual(seen.mended, { met: true, pieces: 0, ranges: seen.first });
});

test("things fall as gravity says at any frame rate, and a blast shatters a hollow one", async () => {
  const seen = await browser.page.evaluate(async () => {
    const world = await yard({ maxPieces: 500, budgetMs: 50 });
    const crate = world.add({
      mesh: box(1, 1, 1),
      hollow: 0.05,
      breaks: "whole",
      position: { x: 0, y: 20, z: 0 },
    });
    let steps = 0;
    while (steps < 60) steps += world.advance(1 / 144);
    const [height, volume] = [crate.centre.y, crate.volume];
    world.explode({ ...crate.centre, x: 1 });
    wait(world, 30);
    const [pieces, left] = [world.pieceCount, crate.volume];
    crate.remove();
    return { height, volume, pieces, left, after: world.pieceCount };
  });
  near(seen.height, 20 - 9.81 / 2, 0.1);
  near(seen.volume, 1 - 0.9 ** 3, 1e-3);
  assert.ok(seen.pieces >= 15);
  assert.deepEqual([seen.left, seen.after], [0, 0]);
});

test("bad calls throw an error that names the cause, and the world goes on", async () => {
  const messages = await browser.page.evaluate(async () => {
    const world = await yard();
    const mesh = box(1, 1, 1);
    const gone = world.add({ mesh });
    gone.remove();
    const calls = [
      () => world.add({ mesh, material: "cheese" }),
      () => world.add({ mesh: { ...mesh, normals: new Float32Array(3) } }),
      () => world.add({ mesh: { ...mesh, indices: new Uint16Array(mesh.indices) } }),
      () => world.add({ mesh: { ...mesh, indices: new Uint32Array([0, 1, 99]) } }),
      () => world.add({ mesh, position: { x: NaN, y: 0, z: 0 } }),
      () => world.shoot({ x: 0, y: 1, z: 0 }, { x: 0, y: 0, z: 0 }),
      () => world.explode({ x: 0, y: 0, z: 0 }, { range: -1 }),
      () => world.advance(NaN),
      () => gone.reset(),
      () => brisance.World.create({ maxPieces: 0 }),
      () => world.add({ mesh }).volume,
    ];
    const results = calls.map(async (call) => String(await call()));
    return Promise.all(
      results.map((result) =>
        result.catch((error) => `${error instanceof brisance.BrisanceError} ${error.message}`),
      ),
    );
  });
  const causes = [
    "cheese",
    "normals has 3",
    "Uint32Array",
    "99",
    "pos",
    "direction",
    "range",
    "seconds",
    "rigid",
    "maxPieces",
  ];
  causes.forEach((cause, i) => assert.match(messages[i], new RegExp(`^true .*${cause}`, "i")));
  near(Number(messages.at(-1)), 1, 1e-6);
});

test("the manual's example runs", async () => {
  const manual = await readFile(new URL("../../docs/web.md", import.meta.url), "utf8");
  const [, code] = /```js\n(.*?)```/s.exec(manual);
  const { page } = browser;
  const three = new URL("../../bindings/web/node_modules/three/build/", import.meta.url);
  await page.route("**/three/*", (route) =>
    route.fulfill({ path: new URL(route.request().url().split("/").at(-1), three).pathname }),
  );
  await page.goto("blank.html");
  await page.addScriptTag({
    type: "importmap",
    content: '{"imports": {"three": "./three/three.module.js"}}',
  });
  await page.addScriptTag({
    type: "module",
    content: `${code}; frame(1 / 60); window.drawn = visuals.children.length - world.pieceCount; window.left = wall.volume;`,
  });
  await page.waitForFunction("window.left");
  assert.deepEqual(await page.evaluate("[drawn, left < 4 * 3 * 0.2]"), [1, true]);
  assert.deepEqual(browser.errors, []);
});
