/** The rifle, the cannon and the bomb. */
import { IcosahedronGeometry, Vector3, type Ray } from "three";

import { TIME_STEP, type Thing, type World } from "../src/brisance.js";
import { LOOKS, type Look, type LookTable } from "./looks.js";
import { toMesh } from "./shapes.js";

const GRAVITY = 9.81;
/** m and m/s. */
const REACH = 60;
const CANNON_SPEED = 45;
const THROW_SPEED = 16;
/** s. */
const BALL_LIFE = 8;

export class Tools {
  readonly #world: World;
  readonly #looks: LookTable;
  readonly #missiles = new Map<Thing, { secondsLeft: number; explodes: boolean }>();

  constructor(world: World, looks: LookTable) {
    this.#world = world;
    this.#looks = looks;
  }

  use(tool: string, ray: Ray): void {
    if (tool === "rifle") {
      this.#world.shoot(ray.origin, ray.direction, { damage: 300, radius: 0.14 });
    } else if (tool === "cannon") {
      const { thing } = this.#launch(ray, CANNON_SPEED, 0.2, 260, LOOKS.iron);
      this.#missiles.set(thing, { secondsLeft: BALL_LIFE, explodes: false });
    } else {
      const { thing, flight } = this.#launch(ray, THROW_SPEED, 0.11, 1, LOOKS.bomb);
      this.#missiles.set(thing, { secondsLeft: flight, explodes: true });
    }
  }

  advance(steps: number): void {
    for (const [thing, missile] of this.#missiles) {
      missile.secondsLeft -= steps * TIME_STEP;
      if (missile.secondsLeft <= 0) {
        const centre = thing.centre;
        this.#missiles.delete(thing);
        thing.remove();
        if (missile.explodes) {
          this.#world.explode(centre, { range: 1.4, damage: 160, impulse: 2500 });
        }
      }
    }
  }

  reset(): void {
    for (const thing of this.#missiles.keys()) {
      thing.remove();
    }
    this.#missiles.clear();
  }

  /** Lobs a ball so that it lands on what the ray meets. */
  #launch(
    ray: Ray,
    speed: number,
    radius: number,
    mass: number,
    look: Look,
  ): { thing: Thing; flight: number } {
    const far = ray.at(REACH, new Vector3());
    const position = ray.at(0.6, new Vector3());
    position.y = Math.max(position.y - 0.4, radius);
    const way = new Vector3().subVectors(
      this.#world.castRay(ray.origin, far)?.point ?? far,
      position,
    );
    const flight = Math.max(way.length() / speed, TIME_STEP);
    const velocity = way.divideScalar(flight);
    velocity.y += (GRAVITY * flight) / 2;
    const mesh = toMesh(new IcosahedronGeometry(radius, 2), this.#looks.numberOf(look));
    const thing = this.#world.add({
      mesh,
      material: "heavy_metal",
      breaks: "never",
      position,
      velocity,
      mass,
    });
    return { thing, flight };
  }
}
