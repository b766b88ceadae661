/** A user's GLB, read by three.js and fitted to the plinth. */
import {
  Box3,
  Group,
  LoadingManager,
  Mesh,
  Texture,
  Vector3,
  type Material,
  type Object3D,
} from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { meshOf } from "../src/brisance-three.js";
import type { MeshData } from "../src/brisance.js";

/** Beyond these the page would stand still for long. */
const MAX_BYTES = 100e6;
const MAX_TRIANGLES = 50_000;
/** m. */
const ROOM = new Vector3(3.8, 2.8, 2.3);

export interface Model {
  /** Its looks are indices into `materials`. */
  mesh: MeshData;
  triangles: number;
  materials: Material[];
  /** Other files that it names, which are not fetched. */
  missing: string[];
}

const draco = new DRACOLoader().setDecoderPath("draco/").setWorkerLimit(1);

async function parse(bytes: ArrayBuffer, missing: string[]): Promise<Object3D> {
  if (!/^(glTF|\s*\{)/.test(new TextDecoder().decode(bytes.slice(0, 64)))) {
    throw new Error("it is not a GLB or glTF file");
  }
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) {
      return url;
    }
    missing.push(url);
    return "blob:missing";
  });
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  try {
    return new Group().add(...(await loader.parseAsync(bytes, "")).scenes.slice(0, 1));
  } catch (cause) {
    const detail = cause instanceof Error ? ` (${cause.message})` : "";
    throw new Error(
      missing.length
        ? `it needs the file ${missing.join(", ")}: export it as one GLB`
        : `it is damaged, or needs what this page cannot read${detail}`,
      { cause },
    );
  }
}

function countTriangles(scene: Object3D): number {
  let corners = 0;
  scene.traverseVisible((child) => {
    if (child instanceof Mesh) {
      const { geometry, count } = child as Mesh;
      corners += count * (geometry.index?.count ?? geometry.attributes.position?.count ?? 0);
    }
  });
  return Math.floor(corners / 3);
}

/** Scales it, and stands it on the origin. */
function fit(positions: Float32Array): void {
  const bounds = new Box3().setFromArray(positions);
  const scale = Math.min(...ROOM.clone().divide(bounds.getSize(new Vector3())));
  if (!(scale > 0 && scale < Infinity)) {
    throw new Error("it has no size, or a position that is not a number");
  }
  const foot = bounds.getCenter(new Vector3()).setY(bounds.min.y);
  const point = new Vector3();
  for (let i = 0; i < positions.length; i += 3) {
    point.fromArray(positions, i).sub(foot).multiplyScalar(scale).toArray(positions, i);
  }
}

export async function readModel(file: File): Promise<Model> {
  if (file.size > MAX_BYTES) {
    throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
  }
  const missing: string[] = [];
  const scene = await parse(await file.arrayBuffer(), missing);
  const triangles = countTriangles(scene);
  if (triangles === 0) {
    throw new Error("it has no triangles");
  }
  if (triangles > MAX_TRIANGLES) {
    throw new Error(
      `it has ${triangles.toLocaleString("en")} triangles, and this page takes ${MAX_TRIANGLES.toLocaleString("en")}`,
    );
  }
  const size = new Box3().setFromObject(scene).getSize(new Vector3());
  if (size.z > 1.2 * size.x) {
    scene.rotateY(Math.PI / 2); // along the plinth
  }
  const materials: Material[] = [];
  const mesh = meshOf(scene, (material) =>
    materials.includes(material) ? materials.indexOf(material) : materials.push(material) - 1,
  );
  fit(mesh.positions);
  return { mesh, triangles, materials, missing };
}

export function disposeModel({ materials }: Model): void {
  for (const material of materials) {
    for (const value of Object.values(material)) {
      if (value instanceof Texture) {
        value.dispose();
      }
    }
    material.dispose();
  }
}
