// Reads a mesh and the vertices of cells as JSON. Intersects the mesh with each cell's hull, and
// writes doubles: the median time in milliseconds, then each piece's volume.
// With holes in place of cells, it subtracts each one's hull in turn, and writes the volume lost.
// The solid is made beforehand; with no cells, making it is what is timed. The first rounds only
// warm the compiler up.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const WARM_UP_MS = 1500;

function findManifold() {
  const files = (process.env.NODE_PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, "manifold-3d", "manifold.js"));
  const file = files.find((each) => fs.existsSync(each));
  if (!file) {
    throw new Error("manifold-3d is not in NODE_PATH");
  }
  return pathToFileURL(file).href;
}

function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function breakOnce(Manifold, solid, cells, volumes) {
  const start = processorMs();
  cells.forEach((points, index) => {
    const cell = Manifold.hull(points);
    const piece = solid.intersect(cell);
    piece.getMesh();
    if (volumes) {
      volumes[index] = piece.volume();
    }
    piece.delete();
    cell.delete();
  });
  return processorMs() - start;
}

function drillOnce(Manifold, whole, holes, volumes) {
  const start = processorMs();
  let solid = whole;
  for (const points of holes) {
    const hole = Manifold.hull(points);
    const rest = solid.subtract(hole);
    rest.getMesh();
    hole.delete();
    if (solid !== whole) {
      solid.delete();
    }
    solid = rest;
  }
  const time = processorMs() - start;
  if (volumes) {
    volumes[0] = whole.volume() - solid.volume();
  }
  solid.delete();
  return time;
}

function toPoints(flat) {
  return Array.from({ length: flat.length / 3 }, (_, i) => flat.slice(3 * i, 3 * i + 3));
}

function makeSolid({ Manifold, Mesh }, arrays) {
  const mesh = new Mesh({ numProp: 3, ...arrays });
  mesh.merge();
  return new Manifold(mesh);
}

function prepareOnce(library, arrays, volumes) {
  const start = processorMs();
  const solid = makeSolid(library, arrays);
  const time = processorMs() - start;
  if (volumes) {
    volumes[0] = solid.volume();
  }
  solid.delete();
  return time;
}

async function main() {
  const library = await (await import(findManifold())).default();
  library.setup();
  const request = JSON.parse(fs.readFileSync(0, "utf8"));
  const arrays = {
    vertProperties: Float32Array.from(request.positions),
    triVerts: Uint32Array.from(request.indices),
  };
  const solid = makeSolid(library, arrays);
  const cells = request.cells?.map(toPoints);
  const holes = request.holes?.map(toPoints);
  const runOnce = (volumes) =>
    cells
      ? breakOnce(library.Manifold, solid, cells, volumes)
      : holes
        ? drillOnce(library.Manifold, solid, holes, volumes)
        : prepareOnce(library, arrays, volumes);

  const reply = new Float64Array(1 + (cells?.length ?? 1));
  for (let spent = 0; spent < WARM_UP_MS; ) {
    spent += runOnce(reply.subarray(1));
  }
  const times = Array.from({ length: request.repeats }, () => runOnce());
  reply[0] = times.sort((a, b) => a - b)[times.length >> 1];
  fs.writeSync(1, reply);
}

main();
