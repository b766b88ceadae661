/** Tiling textures, painted at the start. UVs are in metres. */
import { CanvasTexture, RepeatWrapping, SRGBColorSpace, type Texture } from "three";

type Rgb = readonly [number, number, number];
/** Takes a place in the tile, each from 0 to 1. */
type Painter = (u: number, v: number) => Rgb;

/** From 0 to 1. */
function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 0x9e37, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/** Smooth, from -0.5 to 0.5, with so many bumps across and down the tile. */
function noise(u: number, v: number, across: number, down = across): number {
  const [x, y] = [Math.floor(u * across), Math.floor(v * down)];
  const blend = (a: number, b: number, t: number): number => a + (b - a) * t * t * (3 - 2 * t);
  const row = (at: number): number =>
    blend(hash(x % across, at % down), hash((x + 1) % across, at % down), u * across - x);
  return blend(row(y), row(y + 1), v * down - y) - 0.5;
}

function mottle(u: number, v: number): number {
  return 0.35 * noise(u, v, 5) + 0.3 * noise(u, v, 19) + 0.35 * noise(u, v, 101);
}

function shade([red, green, blue]: Rgb, change: number): Rgb {
  return [red * (1 + change), green * (1 + change), blue * (1 + change)];
}

function paint(metres: number, size: number, painter: Painter): Texture {
  const image = new ImageData(size, size);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      image.data.set([...painter(x / size, 1 - (y + 1) / size), 255], 4 * (y * size + x));
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(1 / metres);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

export function stone(color: Rgb, contrast: number): Texture {
  return paint(1.5, 256, (u, v) => shade(color, contrast * mottle(u, v)));
}

/** The grain runs along u. */
export function timber(color: Rgb): Texture {
  return paint(1.5, 256, (u, v) =>
    shade(color, 0.3 * noise(u, v, 3, 40) + 0.25 * noise(u, v, 9, 120) + 0.2 * noise(u, v, 2, 7)),
  );
}

/** Blocks in a running bond, with joints of this share of their height. */
function bond(
  color: Rgb,
  mortar: Rgb,
  across: number,
  down: number,
  joint: number,
  spread: number,
): Painter {
  return (u, v) => {
    const y = v * down + joint / 2;
    const x = u * across + (Math.floor(y) % 2) / 2 + (joint * across) / down / 2;
    const isJoint = y % 1 < joint || x % 1 < (joint * across) / down;
    const tone = spread * (hash(Math.floor(x) % across, Math.floor(y) % down) - 0.5);
    return shade(isJoint ? mortar : color, (isJoint ? 0 : tone) + 0.3 * mottle(u, v));
  };
}

/** Of 225 by 75 mm, as those are along whose joints local damage breaks. */
export function bricks(): Texture {
  return paint(1.8, 512, bond([158, 78, 54], [190, 178, 160], 8, 24, 0.14, 0.45));
}

export function paving(): Texture {
  return paint(6, 512, bond([150, 143, 131], [108, 102, 93], 6, 10, 0.03, 0.14));
}
