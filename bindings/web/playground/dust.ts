/** Puffs of dust and fire, where the events say. */
import {
  AdditiveBlending,
  CanvasTexture,
  Group,
  Sprite,
  SpriteMaterial,
  Vector3,
  type Texture,
} from "three";

import type { Vec3, WorldEvent } from "../src/brisance.js";

const MAX_PUFFS = 80;
const FIRE = 0xff7a20;
const COLORS: Partial<Record<string, number>> = {
  brick: 0xc09078,
  wood: 0xc8a878,
  glass: 0xe8f6f8,
  ice: 0xffffff,
  "porous rock": 0xdcc8a0,
};

interface Puff {
  sprite: Sprite;
  velocity: Vector3;
  size: number;
  age: number;
  life: number;
}

function softDisc(): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const context = canvas.getContext("2d");
  if (context) {
    const gradient = context.createRadialGradient(32, 32, 0, 32, 32, 32);
    gradient.addColorStop(0, "#ffff");
    gradient.addColorStop(0.5, "#fff6");
    gradient.addColorStop(1, "#fff0");
    context.fillStyle = gradient;
    context.fillRect(0, 0, 64, 64);
  }
  return new CanvasTexture(canvas);
}

export class Dust extends Group {
  readonly #map = softDisc();
  readonly #puffs = new Set<Puff>();

  show({ kind, point, name, volume }: WorldEvent): void {
    const color = COLORS[name] ?? 0xb8b4ac;
    if (kind === "explosion") {
      this.#emit(point, 8, 0x6a645c, 2.4, 1.8);
      this.#emit(point, 6, FIRE, 1.8, 0.35);
    } else if (kind === "demolition") {
      this.#emit(point, 4, color, 0.4 + 1.5 * Math.cbrt(volume), 1.1);
    } else if (kind === "effect") {
      this.#emit(point, 1, color, 0.15 + 2 * Math.cbrt(volume), 0.7);
    }
  }

  /** Tells whether there is anything new to draw. */
  advance(seconds: number): boolean {
    const hadPuffs = this.#puffs.size > 0;
    for (const puff of this.#puffs) {
      const { sprite } = puff;
      const share = (puff.age += seconds) / puff.life;
      sprite.position.addScaledVector(puff.velocity, seconds * (1 - share));
      sprite.scale.setScalar(puff.size * (0.4 + Math.sqrt(share)));
      sprite.material.opacity = 0.6 * (1 - share);
      if (share >= 1) {
        sprite.removeFromParent().material.dispose();
        this.#puffs.delete(puff);
      }
    }
    return hadPuffs;
  }

  #emit(point: Vec3, count: number, color: number, size: number, life: number): void {
    for (let i = 0; i < count && this.#puffs.size < MAX_PUFFS; i++) {
      const sprite = new Sprite(new SpriteMaterial({ map: this.#map, color, depthWrite: false }));
      if (color === FIRE) {
        sprite.material.blending = AdditiveBlending;
        sprite.renderOrder = 1;
      }
      sprite.position.copy(point);
      const velocity = new Vector3().randomDirection().multiplyScalar((0.8 * size) / life);
      this.#puffs.add({ sprite, velocity, size, age: 0, life });
      this.add(sprite);
    }
  }
}
