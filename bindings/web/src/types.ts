import type { Thing } from "./brisance.js";

/** Metres, with y up. A `Vector3` of three.js is one. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Of unit length. */
export interface Quat extends Vec3 {
  readonly w: number;
}

/** The presets, in the order of `brz_preset`. */
export const MATERIALS = [
  "concrete",
  "heavy_metal",
  "light_metal",
  "dense_rock",
  "porous_rock",
  "brick",
  "glass",
  "ice",
  "wood",
  "rubber",
  "reinforced_concrete",
] as const;
export type Material = (typeof MATERIALS)[number];

/** It need not be closed or clean. The arrays are copied. */
export interface MeshData {
  /** Three numbers a vertex. */
  positions: Float32Array;
  /** Three a vertex [worked out, keeping sharp edges] */
  normals?: Float32Array | undefined;
  /** Two a vertex [none] */
  uvs?: Float32Array | undefined;
  /** RGBA, four a vertex [none] */
  colors?: Uint8Array | undefined;
  /** Three a triangle [every three vertices are one] */
  indices?: Uint32Array | undefined;
  /** Your own number for how it is drawn: one for all triangles, or one for each [0] */
  looks?: number | Uint32Array | undefined;
}

export interface WorldOptions {
  /** Alive at once; past that, the oldest small ones go [2,000] */
  maxPieces?: number;
  /** Work that would take a step past this many milliseconds waits [0: no budget] */
  budgetMs?: number;
}

export interface ThingOptions {
  mesh: MeshData;
  /** ["concrete"] */
  material?: Material;
  /** Gets holes where it is hit, shatters as a whole, or does neither ["locally"] */
  breaks?: "locally" | "whole" | "never";
  /** Stands still, for as long as something holds it [false] */
  fixed?: boolean;
  position?: Vec3;
  rotation?: Quat;
  /** m/s [0] */
  velocity?: Vec3;
  /** kg [by the material's density] */
  mass?: number;
  /** The thickness of its walls, m [0: solid] */
  hollow?: number;
}

export interface ShotOptions {
  /** A unit is 3 J [100] */
  damage?: number;
  /** Of the hole, m [0.1] */
  radius?: number;
  /** N s [20] */
  impulse?: number;
}

export interface BlastOptions {
  /** At the centre, a unit brings 3 J to each litre [100] */
  damage?: number;
  /** m [5] */
  range?: number;
  /** N s for each square metre that a body shows [3,000] */
  impulse?: number;
}

export interface RayHit {
  point: Vec3;
  /** Out of the surface. */
  normal: Vec3;
  /** What was met, or what the piece that was met came from. */
  thing: Thing | undefined;
}

export interface WorldEvent {
  /** Such as "demolition", "group_freed", "effect", "shot", "explosion" or "warning". */
  kind: string;
  /** Its subject, or what that came from. */
  thing: Thing | undefined;
  point: Vec3;
  normal: Vec3;
  /** Cubic metres that a hole has taken out, or that an effect has turned into crumbs. */
  volume: number;
  pieces: number;
  /** The surface of what broke, or a warning's message. */
  name: string;
}

/** A run of indices that is drawn in one way. */
export interface Range {
  start: number;
  count: number;
  look: number;
  /** Breaking has made these faces, or repair has added them. */
  isCut: boolean;
}

/** The arrays are copies, and yours. */
export interface VisualMesh {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array | undefined;
  colors: Uint8Array | undefined;
  indices: Uint32Array;
  ranges: Range[];
}

/** Of one thing to draw, which keeps its small `slot` number until it is gone. */
export type Change =
  | { slot: number; isGone: true }
  | {
      slot: number;
      isGone: false;
      /** Set when it appears, and when its shape changes. */
      mesh: VisualMesh | undefined;
      position: Vec3;
      rotation: Quat;
    };
