/** The meshes of the level. */
import {
  BoxGeometry,
  ExtrudeGeometry,
  LatheGeometry,
  Shape,
  Vector2,
  type BufferGeometry,
} from "three";

import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

import type { MeshData } from "../src/brisance.js";

export type Point = readonly [number, number];

/** Each triangle gets UVs in metres, as seen along the axis that it faces. */
export function toMesh(geometry: BufferGeometry, looks: number): MeshData {
  const flat = geometry.index ? geometry.toNonIndexed() : geometry;
  const position = flat.getAttribute("position");
  const normal = flat.getAttribute("normal");
  const uvs = new Float32Array(2 * position.count);
  for (let first = 0; first < position.count; first += 3) {
    const facing = [0, 1, 2].map((axis) => Math.abs(normal.getComponent(first, axis)));
    const axis = facing.indexOf(Math.max(...facing));
    for (let i = first; i < first + 3; i++) {
      uvs[2 * i] = position.getComponent(i, axis === 0 ? 2 : 0);
      uvs[2 * i + 1] = position.getComponent(i, axis === 1 ? 2 : 1);
    }
  }
  return {
    positions: new Float32Array(position.array),
    normals: new Float32Array(normal.array),
    uvs,
    looks,
  };
}

export function box(x: number, y: number, z: number): BufferGeometry {
  return new BoxGeometry(x, y, z);
}

function vectors(points: readonly Point[]): Vector2[] {
  return points.map(([x, y]) => new Vector2(x, y));
}

export function rectangle(x: number, y: number, width: number, height: number): Point[] {
  return [
    [x - width / 2, y],
    [x + width / 2, y],
    [x + width / 2, y + height],
    [x - width / 2, y + height],
  ];
}

/** An opening that stands on y = 0, from its left foot to its right. */
export function arch(x: number, width: number, height: number): Point[] {
  const radius = width / 2;
  const curve = Array.from({ length: 9 }, (_, i): Point => {
    const angle = (Math.PI * i) / 8;
    return [x - radius * Math.cos(angle), height - radius + radius * Math.sin(angle)];
  });
  return [[x - radius, 0], ...curve, [x + radius, 0]];
}

/** It faces z. */
export function wall(outline: Point[], thickness: number, holes: Point[][] = []): BufferGeometry {
  const shape = new Shape(vectors(outline));
  shape.holes.push(...holes.map((hole) => new Shape(vectors(hole))));
  return new ExtrudeGeometry(shape, { depth: thickness, bevelEnabled: false }).translate(
    0,
    0,
    -thickness / 2,
  );
}

/** Turned about y, from radii and heights. */
export function turned(profile: Point[], sides: number): BufferGeometry {
  const geometry = new LatheGeometry(vectors(profile), sides).toNonIndexed();
  return toCreasedNormals(geometry, 0.7);
}
