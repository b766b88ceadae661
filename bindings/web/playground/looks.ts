/** How each material is drawn, outside and where it has broken. */
import { MeshStandardMaterial, type Material, type Texture } from "three";

import type { Material as Preset } from "../src/brisance.js";
import { bricks, paving, stone, timber } from "./textures.js";

export interface Look {
  outer: Material;
  inner: Material;
}

/** What the plinth offers. */
export const CHOICES = {
  concrete: "Concrete",
  brick: "Brick",
  wood: "Wood",
  glass: "Glass",
  ice: "Ice",
  porous_rock: "Sandstone",
} satisfies Partial<Record<Preset, string>>;
export type Choice = keyof typeof CHOICES;

function matte(map: Texture, bumpScale = 1): Material {
  return new MeshStandardMaterial({ map, bumpMap: map, bumpScale, roughness: 0.9 });
}

function clear(color: number, opacity: number, roughness: number): Material {
  return new MeshStandardMaterial({ color, opacity, roughness, transparent: true, metalness: 0.3 });
}

function same(material: Material): Look {
  return { outer: material, inner: material };
}

const splinters = matte(timber([226, 190, 136]));

export const LOOKS = {
  concrete: {
    outer: matte(stone([178, 177, 172], 0.25)),
    inner: matte(stone([140, 138, 132], 0.7), 3),
  },
  brick: { outer: matte(bricks(), -1), inner: matte(stone([192, 104, 66], 0.5), 2) },
  wood: { outer: matte(timber([150, 104, 62])), inner: splinters },
  glass: { outer: clear(0x9fd0dc, 0.38, 0.05), inner: clear(0xc8f2e6, 0.85, 0.2) },
  ice: { outer: clear(0xb4e0f5, 0.8, 0.15), inner: clear(0xeaf8ff, 0.9, 0.4) },
  porous_rock: {
    outer: matte(stone([214, 190, 148], 0.25)),
    inner: matte(stone([232, 208, 160], 0.5), 3),
  },
  roofing: { outer: matte(timber([72, 88, 92])), inner: splinters },
  pottery: same(matte(stone([186, 104, 62], 0.2), 0.3)),
  plinth: same(matte(stone([84, 86, 90], 0.3))),
  ground: same(matte(paving())),
  iron: same(new MeshStandardMaterial({ color: 0x303236, metalness: 0.7, roughness: 0.4 })),
  bomb: same(new MeshStandardMaterial({ color: 0x401010, emissive: 0xff3008, roughness: 0.4 })),
} satisfies Record<string, Look>;

/** The numbers by which the core knows the looks. */
export class LookTable {
  readonly #looks: (Look | undefined)[] = [];

  numberOf(look: Look): number {
    const known = this.#looks.indexOf(look);
    return known < 0 ? this.#looks.push(look) - 1 : known;
  }

  forget(look: Look): void {
    this.#looks[this.numberOf(look)] = undefined;
  }

  readonly palette = (number: number, isCut: boolean): Material => {
    const { outer, inner } = this.#looks[number] ?? LOOKS.concrete;
    return isCut ? inner : outer;
  };
}
