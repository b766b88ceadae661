/** Between Brisance and three.js: objects become meshes, and changes become objects. */
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedMesh,
  Matrix3,
  Matrix4,
  Mesh,
  SkinnedMesh,
  Vector3,
  type Material,
  type Object3D,
} from "three";

import type { Change, MeshData, VisualMesh } from "./types.js";

/** Chooses how to draw the faces that have a look, or those that breaking has laid bare. */
export type Palette = (look: number, isCut: boolean) => Material;

/** Add it to a scene, and give it each frame's changes. */
export class Visuals extends Group {
  readonly #palette: Palette;
  readonly #slots = new Map<number, Mesh>();

  constructor(palette: Palette) {
    super();
    this.#palette = palette;
  }

  update(changes: readonly Change[]): void {
    for (const change of changes) {
      const old = this.#slots.get(change.slot);
      if (old && (change.isGone || change.mesh)) {
        old.removeFromParent().geometry.dispose();
        this.#slots.delete(change.slot);
      }
      if (!change.isGone) {
        const mesh = change.mesh ? this.#add(change.slot, change.mesh) : old;
        mesh?.position.copy(change.position);
        const { x, y, z, w } = change.rotation;
        mesh?.quaternion.set(x, y, z, w);
      }
    }
  }

  #add(slot: number, { positions, normals, uvs, colors, indices, ranges }: VisualMesh): Mesh {
    const geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(indices, 1))
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("normal", new BufferAttribute(normals, 3));
    if (uvs) {
      geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
    }
    if (colors) {
      geometry.setAttribute("color", new BufferAttribute(colors, 4, true));
    }
    ranges.forEach(({ start, count }, index) => {
      geometry.addGroup(start, count, index);
    });
    const materials = ranges.map(({ look, isCut }) => this.#palette(look, isCut));
    const mesh = new Mesh(geometry, materials);
    mesh.castShadow = materials.some((material) => !material.transparent);
    mesh.receiveShadow = true;
    this.#slots.set(slot, mesh);
    this.add(mesh);
    return mesh;
  }
}

type Arrays = Record<"positions" | "normals" | "uvs" | "colors" | "indices" | "looks", number[]>;

function placements(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) {
    return [mesh.matrixWorld];
  }
  return Array.from({ length: mesh.count }, (_, index) => {
    const matrix = new Matrix4();
    mesh.getMatrixAt(index, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  });
}

function appendVertices(arrays: Arrays, mesh: Mesh, matrix: Matrix4): void {
  const { position, normal, uv, color } = mesh.geometry.attributes;
  const turn = new Matrix3().getNormalMatrix(matrix);
  const vector = new Vector3();
  for (let i = 0; i < (position?.count ?? 0); i++) {
    arrays.positions.push(...mesh.getVertexPosition(i, vector).applyMatrix4(matrix));
    arrays.uvs.push(uv?.getX(i) ?? 0, uv?.getY(i) ?? 0);
    for (let part = 0; part < 4; part++) {
      const share = color && part < color.itemSize ? color.getComponent(i, part) : 1;
      arrays.colors.push(Math.round(255 * Math.min(Math.max(share, 0), 1)));
    }
    if (normal && !(mesh instanceof SkinnedMesh)) {
      arrays.normals.push(...vector.fromBufferAttribute(normal, i).applyNormalMatrix(turn));
    }
  }
}

function appendMesh(
  arrays: Arrays,
  mesh: Mesh,
  matrix: Matrix4,
  lookOf: (material: Material) => number,
): void {
  const first = arrays.positions.length / 3;
  appendVertices(arrays, mesh, matrix);
  const { index, groups } = mesh.geometry;
  const total = index?.count ?? arrays.positions.length / 3 - first;
  const corners = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const runs = Array.isArray(mesh.material) ? groups : [{ start: 0, count: total }];
  for (const { start, count, materialIndex = 0 } of runs) {
    const material = [mesh.material].flat()[materialIndex];
    const look = material ? lookOf(material) : 0;
    for (let i = start; i + 2 < Math.min(start + count, total); i += 3) {
      arrays.indices.push(
        ...corners.map((corner) => first + (index?.getX(i + corner) ?? i + corner)),
      );
      arrays.looks.push(look);
    }
  }
}

/** One mesh of all that is visible under an object, as it is posed now, in the world's frame. */
export function meshOf(object: Object3D, lookOf: (material: Material) => number): MeshData {
  const arrays: Arrays = {
    positions: [],
    normals: [],
    uvs: [],
    colors: [],
    indices: [],
    looks: [],
  };
  const attributes = new Set<string>();
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld();
  object.traverseVisible((child) => {
    if (child instanceof Mesh) {
      const mesh = child as Mesh;
      Object.keys(mesh.geometry.attributes).forEach((name) => attributes.add(name));
      for (const matrix of placements(mesh)) {
        appendMesh(arrays, mesh, matrix, lookOf);
      }
    }
  });
  const hasNormals = arrays.normals.length === arrays.positions.length;
  return {
    positions: new Float32Array(arrays.positions),
    normals: hasNormals ? new Float32Array(arrays.normals) : undefined,
    uvs: new Float32Array(arrays.uvs),
    colors: attributes.has("color") ? new Uint8Array(arrays.colors) : undefined,
    indices: new Uint32Array(arrays.indices),
    looks: new Uint32Array(arrays.looks),
  };
}
