/** Brisance and Bullet for a page or a worker. It draws nothing: see docs/web.md. */
import { BrisanceError, Core, pack } from "./core.js";
import { createMesh, readMesh } from "./meshes.js";
import {
  MATERIALS,
  type BlastOptions,
  type Change,
  type Quat,
  type RayHit,
  type ShotOptions,
  type ThingOptions,
  type Vec3,
  type WorldEvent,
  type WorldOptions,
} from "./types.js";

export { BrisanceError, MATERIALS };
export type * from "./types.js";

/** Seconds. */
export const TIME_STEP = 1 / 60;
/** In one call of `advance`. A machine that needs more runs slow, and does not fall ever further behind. */
const MAX_STEPS = 3;
/** Values of `brz_demolition`. */
const DEMOLITIONS = { never: 0, whole: 1, locally: 5 };
const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
const NO_TURN: Quat = { ...ZERO, w: 1 };

/** Something that `World.add` has made. */
export interface Thing {
  /** Of its mass. */
  readonly centre: Vec3;
  /** Cubic metres that are left of it. */
  readonly volume: number;
  /** Puts it back as it was added, and removes its pieces. */
  reset(): void;
  /** Removes it and its pieces. */
  remove(): void;
}

function checkChoice(name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) {
    throw new BrisanceError(`${name} is "${value}": it must be one of ${choices.join(", ")}`);
  }
}

/** Each has its own WebAssembly memory, which is collected with it. */
export class World {
  readonly #core: Core;
  readonly #things = new Map<number, Thing>();
  #thingsMade = 0;
  #timeLeft = 0;

  static async create({ maxPieces = 2000, budgetMs = 0 }: WorldOptions = {}): Promise<World> {
    if (!(Number.isInteger(maxPieces) && maxPieces >= 1 && maxPieces <= 1e6)) {
      throw new BrisanceError(`maxPieces is ${maxPieces}: it must be a count from 1 to 1,000,000`);
    }
    if (!(budgetMs >= 0 && budgetMs <= 1000)) {
      throw new BrisanceError(`budgetMs is ${budgetMs}: it must be from 0 to 1,000`);
    }
    return new World(await Core.create(maxPieces, budgetMs));
  }

  private constructor(core: Core) {
    this.#core = core;
  }

  /** Alive now. */
  get pieceCount(): number {
    const { native, world, out } = this.#core;
    return this.#core.results(native._web_count_pieces(world, out)).number();
  }

  /** A large mesh takes a while, since it is made ready for its first hit. */
  add(options: ThingOptions): Thing {
    const { material = "concrete", breaks = "locally", fixed = false, mass = 0 } = options;
    const { position = ZERO, velocity = ZERO, rotation: { x, y, z, w } = NO_TURN } = options;
    checkChoice("material", material, MATERIALS);
    checkChoice("breaks", breaks, Object.keys(DEMOLITIONS));
    const core = this.#core;
    const { native, world, out } = core;
    const number = ++this.#thingsMade;
    const motion = pack([position, velocity], x, y, z, w);
    const mesh = createMesh(core, options.mesh, options.hollow ?? 0);
    try {
      const status = core.lend((copy) =>
        native._web_create_rigid(
          world,
          mesh,
          MATERIALS.indexOf(material),
          DEMOLITIONS[breaks],
          fixed,
          mass,
          copy(motion),
          number,
          out,
        ),
      );
      return this.#makeThing(number, core.results(status).handle());
    } finally {
      native._brz_mesh_destroy(world, mesh);
    }
  }

  /** Takes as many fixed steps as fit in the time since the last frame, and tells how many. */
  advance(seconds: number): number {
    if (!(seconds >= 0)) {
      throw new BrisanceError(`seconds is ${seconds}: it must be 0 or more`);
    }
    const { native, world } = this.#core;
    const due = Math.min(this.#timeLeft + seconds / TIME_STEP, MAX_STEPS);
    const steps = Math.floor(due);
    this.#timeLeft = due - steps;
    for (let i = 0; i < steps; i++) {
      this.#core.check(native._brz_bullet_step(world, TIME_STEP));
    }
    this.#core.check(native._brz_world_interpolate(world, this.#timeLeft));
    return steps;
  }

  /** Fires one round, with a range of 100 m. */
  shoot(origin: Vec3, direction: Vec3, options: ShotOptions = {}): void {
    const { damage = 100, radius = 0.1, impulse = 20 } = options;
    const { native, world } = this.#core;
    const ray = pack([origin, direction]);
    this.#core.check(
      this.#core.lend((copy) => native._web_shoot(world, copy(ray), damage, radius, impulse)),
    );
  }

  explode(position: Vec3, options: BlastOptions = {}): void {
    const { damage = 100, range = 5, impulse = 3000 } = options;
    const { native, world } = this.#core;
    const point = pack([position]);
    this.#core.check(
      this.#core.lend((copy) => native._web_explode(world, copy(point), damage, range, impulse)),
    );
  }

  /** The first thing between two points. */
  castRay(from: Vec3, to: Vec3): RayHit | undefined {
    const { native, world, out } = this.#core;
    const status = this.#core.lend((copy) =>
      native._web_cast_ray(world, copy(pack([from, to])), out),
    );
    const results = this.#core.results(status);
    return results.flag()
      ? {
          point: results.vector(),
          normal: results.vector(),
          thing: this.#things.get(results.number()),
        }
      : undefined;
  }

  /** What has happened since the last call. */
  takeEvents(): WorldEvent[] {
    const { native, world, out } = this.#core;
    const events: WorldEvent[] = [];
    while (native._web_poll_event(world, out)) {
      const results = this.#core.results();
      events.push({
        kind: results.text(),
        thing: this.#things.get(results.number()),
        point: results.vector(),
        normal: results.vector(),
        volume: results.number(),
        pieces: results.number(),
        name: results.text(),
      });
    }
    return events;
  }

  /** What is to be drawn differently since the last call. Rubble at rest comes in batches. */
  takeChanges(): Change[] {
    const core = this.#core;
    const changes: Change[] = [];
    for (let hasMore = true; hasMore;) {
      const results = core.results(core.native._web_take_changes(core.world, core.out));
      const length = results.number();
      hasMore = results.flag();
      const rows = Array.from({ length }, () => ({
        slot: results.number(),
        isGone: results.flag(),
        isReshaped: results.flag(),
        handle: results.handle(),
        position: results.vector(),
        rotation: results.rotation(),
      }));
      for (const { slot, isGone, isReshaped, handle, position, rotation } of rows) {
        const mesh = isReshaped && !isGone ? readMesh(core, handle) : undefined;
        changes.push(isGone ? { slot, isGone } : { slot, isGone, mesh, position, rotation });
      }
    }
    return changes;
  }

  #makeThing(number: number, rigid: bigint): Thing {
    const core = this.#core;
    const { native, world, out } = core;
    const read = (): { centre: Vec3; volume: number } => {
      const results = core.results(native._web_read_rigid(world, rigid, out));
      return { centre: results.vector(), volume: results.number() };
    };
    const thing: Thing = {
      get centre(): Vec3 {
        return read().centre;
      },
      get volume(): number {
        return read().volume;
      },
      reset: (): void => {
        core.check(native._brz_rigid_reset(world, rigid, 0));
      },
      remove: (): void => {
        thing.reset();
        core.check(native._brz_rigid_destroy(world, rigid));
        this.#things.delete(number);
      },
    };
    this.#things.set(number, thing);
    return thing;
  }
}
