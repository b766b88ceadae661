// Small GLB files, sound and unsound.
export const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1, (i >> 1) & 1, i >> 2]);
export const TRIANGLES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5,
  3, 7, 5,
];

/** A green cube, mirrored by its node. `change` may spoil its document. */
export function cubeGlb({ corners = CORNERS, triangles = TRIANGLES, change = () => {} } = {}) {
  const arrays = [new Float32Array(corners), new Uint32Array(triangles)];
  const binary = Buffer.concat(arrays.map((array) => Buffer.from(array.buffer)));
  const document = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, scale: [-50, 50, 50], translation: [900, 0, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 0.6, 0, 1], metallicFactor: 0 } }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        type: "VEC3",
        count: corners.length / 3,
        min: [0, 0, 0],
        max: [1, 1, 1],
      },
      { bufferView: 1, componentType: 5125, type: "SCALAR", count: triangles.length },
    ],
    bufferViews: [
      { buffer: 0, byteLength: arrays[0].byteLength },
      { buffer: 0, byteLength: arrays[1].byteLength, byteOffset: arrays[0].byteLength },
    ],
    buffers: [{ byteLength: binary.length }],
  };
  change(document);
  const text = JSON.stringify(document);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const word = (number) => Buffer.from(new Uint32Array([number]).buffer);
  return Buffer.concat([
    ...[Buffer.from("glTF"), word(2), word(28 + json.length + binary.length)],
    ...[word(json.length), Buffer.from("JSON"), json],
    ...[word(binary.length), Buffer.from("BIN\0"), binary],
  ]);
}
