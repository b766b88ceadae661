/** Meshes to and from the core. */
import { BrisanceError, type Core } from "./core.js";
import type { MeshData, Range, VisualMesh } from "./types.js";

type ArrayType = Float32ArrayConstructor | Uint32ArrayConstructor | Uint8ArrayConstructor;

/** The core cannot see where an array ends, or what it holds. */
function checkArray(name: string, array: unknown, type: ArrayType, length: number): void {
  if (!(array instanceof type)) {
    throw new BrisanceError(`mesh.${name} must be a ${type.name}`);
  }
  if (array.length !== length) {
    throw new BrisanceError(`mesh.${name} has ${array.length} numbers, and needs ${length}`);
  }
}

export function createMesh(core: Core, mesh: MeshData, hollow: number): bigint {
  const { positions, normals, uvs, colors, indices, looks = 0 } = mesh;
  const vertexCount = Math.ceil(positions.length / 3);
  const indexCount = indices?.length ?? 0;
  const [look, eachLook] = typeof looks === "number" ? [looks, undefined] : [0, looks];
  checkArray("positions", positions, Float32Array, 3 * vertexCount);
  for (const [name, array, type, length] of [
    ["normals", normals, Float32Array, 3 * vertexCount],
    ["uvs", uvs, Float32Array, 2 * vertexCount],
    ["colors", colors, Uint8Array, 4 * vertexCount],
    ["indices", indices, Uint32Array, indexCount],
    ["looks", eachLook, Uint32Array, Math.ceil((indices ? indexCount : vertexCount) / 3)],
  ] as const) {
    if (array) {
      checkArray(name, array, type, length);
    }
  }
  const status = core.lend((copy) => {
    const arrays = new Uint32Array([positions, normals, uvs, colors, indices, eachLook].map(copy));
    return core.native._web_create_mesh(
      core.world,
      copy(arrays),
      vertexCount,
      indexCount,
      look,
      hollow,
      core.out,
    );
  });
  return core.results(status).handle();
}

export function readMesh(core: Core, mesh: bigint): VisualMesh {
  const results = core.results(core.native._web_view_mesh(core.world, mesh, core.out));
  const [vertexCount, indexCount, rangeCount] = [
    results.number(),
    results.number(),
    results.number(),
  ];
  const none = new ArrayBuffer(0);
  const positions = new Float32Array(results.bytes(12 * vertexCount) ?? none);
  const normals = new Float32Array(results.bytes(12 * vertexCount) ?? none);
  const uvs = results.bytes(8 * vertexCount);
  const colors = results.bytes(4 * vertexCount);
  const indices = new Uint32Array(results.bytes(4 * indexCount) ?? none);
  const words = new Uint32Array(results.bytes(16 * rangeCount) ?? none);
  const ranges = Array.from({ length: rangeCount }, (_, i): Range => {
    const [start = 0, count = 0, look = 0, isCut] = words.subarray(4 * i);
    return { start, count, look, isCut: Boolean(isCut) };
  });
  return {
    positions,
    normals,
    uvs: uvs && new Float32Array(uvs),
    colors: colors && new Uint8Array(colors),
    indices,
    ranges,
  };
}
