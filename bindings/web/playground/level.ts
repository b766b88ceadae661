/** A yard of ordinary meshes. Nothing says what holds what: the things that touch find that out. */
import { Euler, Matrix4, Quaternion, Vector3, type BufferGeometry } from "three";

import type { Thing, ThingOptions, World } from "../src/brisance.js";
import { LOOKS, type Choice, type Look, type LookTable } from "./looks.js";
import { arch, box, rectangle, toMesh, turned, wall, type Point } from "./shapes.js";

export const PLINTH_TOP = new Vector3(0, 0.2, 1);

type Triple = readonly [number, number, number];

interface Placing extends Omit<ThingOptions, "mesh" | "material"> {
  turn?: Triple;
  look?: Look;
}

type Put = (geometry: BufferGeometry, material: Choice, at: Triple, placing?: Placing) => void;

const QUARTER = Math.PI / 2;
const UPRIGHT: Placing = { turn: [0, 0, QUARTER] };

function house(put: Put): void {
  const [length, depth, eaves, rise, thickness] = [5.4, 3.6, 2.7, 1.2, 0.225];
  const windows = [-1.65, 1.65].map((x) => rectangle(x, 0.9, 1.1, 1.2));
  const [x, z] = [length / 2, depth / 2];
  const front: Point[] = [[-x, 0], ...arch(0, 1.1, 2.2), [x, 0], [x, eaves], [-x, eaves]];
  put(wall(front, thickness, windows), "brick", [0, 0, z - thickness / 2]);
  put(wall(rectangle(0, 0, length, eaves), thickness), "brick", [0, 0, thickness / 2 - z]);
  for (const side of [-1, 1]) {
    put(box(1.1, 1.2, 0.012), "glass", [1.65 * side, 1.5, z - 0.1]);
    put(box(1.3, 0.07, 0.1), "porous_rock", [1.65 * side, 0.865, z + 0.05]);
    const gable: Point[] = [
      [-z, 0],
      [z, 0],
      [z, eaves],
      [0, eaves + rise],
      [-z, eaves],
    ];
    const middle = side * (x + thickness / 2);
    put(wall(gable, thickness, [rectangle(0, 0.9, 1.1, 1.2)]), "brick", [middle, 0, 0], {
      turn: [0, QUARTER, 0],
    });
    put(box(0.012, 1.2, 1.1), "glass", [middle, 1.5, 0]);
    const slope = Math.atan2(rise, z);
    for (let along = 0.22; along < 2.4; along += 0.41) {
      const y = eaves + rise - along * Math.sin(slope) + 0.025 * Math.cos(slope);
      const out = along * Math.cos(slope) + 0.025 * Math.sin(slope);
      put(box(length + 0.9, 0.05, 0.39), "wood", [0, y, side * out], {
        turn: [side * slope, 0, 0],
        look: LOOKS.roofing,
      });
    }
  }
}

function pergola(put: Put): void {
  const column = turned(
    [
      [0, 0],
      [0.27, 0],
      [0.27, 0.14],
      [0.2, 0.22],
      [0.165, 2.5],
      [0.25, 2.6],
      [0.25, 2.7],
      [0, 2.7],
    ],
    12,
  );
  for (const z of [-1.1, 1.1]) {
    for (const x of [-1.5, 1.5]) {
      put(column, "porous_rock", [x, 0, z]);
    }
    put(box(3.9, 0.28, 0.36), "porous_rock", [0, 2.84, z]);
  }
  for (let x = -1.6; x < 1.7; x += 0.64) {
    put(box(3.1, 0.16, 0.1), "wood", [x, 3.06, 0], { turn: [0, QUARTER, 0] });
  }
  const outside: Point[] = [
    [0, 0],
    [0.17, 0],
    [0.33, 0.42],
    [0.3, 0.64],
    [0.15, 0.8],
    [0.2, 0.92],
  ];
  const inside = outside.map(([radius, y]): Point => [
    Math.max(radius - 0.035, 0),
    Math.max(y, 0.04),
  ]);
  const urn = turned([...outside, ...inside.reverse()], 12);
  for (const at of [
    [-0.5, 0, 1.2],
    [0.45, 0, 0.4],
  ] as const) {
    put(urn, "porous_rock", at, { fixed: false, breaks: "whole", look: LOOKS.pottery });
  }
}

function fence(put: Put): void {
  for (let i = 0; i < 11; i++) {
    const height = 1.25 + 0.05 * Math.sin(5 * i);
    put(box(height, 0.2, 0.03), "wood", [0.26 * i, height / 2, 0], UPRIGHT);
  }
  for (const y of [0.35, 0.95]) {
    put(box(2.9, 0.09, 0.05), "wood", [1.3, y, -0.04]);
  }
}

/** Builds all but what stands on the plinth. */
export function buildLevel(world: World, looks: LookTable): Thing[] {
  const things: Thing[] = [];
  const site = (x: number, z: number, heading: number): Put => {
    const frame = new Matrix4().makeRotationY(heading).setPosition(x, 0, z);
    return (geometry, material, at, { turn = [0, 0, 0], look = LOOKS[material], ...rest } = {}) => {
      const mesh = toMesh(geometry, looks.numberOf(look));
      const position = new Vector3(...at).applyMatrix4(frame);
      const rotation = new Quaternion()
        .setFromRotationMatrix(frame)
        .multiply(new Quaternion().setFromEuler(new Euler(...turn)));
      things.push(world.add({ mesh, material, position, rotation, fixed: true, ...rest }));
    };
  };
  const put = site(0, 0, 0);
  put(box(300, 2, 300), "concrete", [0, -1, 0], { breaks: "never", look: LOOKS.ground });
  const { x, y, z } = PLINTH_TOP;
  put(box(4, y, 2.4), "concrete", [x, y / 2, z], { breaks: "never", look: LOOKS.plinth });
  house(site(-5.9, -3.2, 0.75));
  pergola(site(4.6, -2.6, -0.3));
  fence(site(-5.9, 2.7, 0.3));
  const crate = box(0.7, 0.7, 0.7);
  for (const [at, heading] of [
    [[3.7, 0.35, 2], 0.2],
    [[4.5, 0.35, 1.8], -0.1],
    [[4.1, 1.05, 1.9], 0.5],
  ] as const) {
    put(crate, "wood", at, { fixed: false, breaks: "whole", hollow: 0.03, turn: [0, heading, 0] });
  }
  return things;
}

/** What stands on the plinth until a model is dropped. */
export function gateway(material: Choice): BufferGeometry {
  const thickness = { glass: 0.03, wood: 0.1 }[material as string] ?? 0.225;
  const outline: Point[] = [
    [-1.7, 0],
    ...arch(0, 1, 1.6),
    [1.7, 0],
    [1.7, 2.4],
    [0, 2.85],
    [-1.7, 2.4],
  ];
  return wall(outline, thickness);
}
