/** The one thing whose material and mesh the visitor chooses. */
import type { MeshData, Thing, World } from "../src/brisance.js";
import { gateway, PLINTH_TOP } from "./level.js";
import { LOOKS, type Choice, type Look, type LookTable } from "./looks.js";
import { disposeModel, type Model } from "./model.js";
import { toMesh } from "./shapes.js";

export class Plinth {
  readonly #world: World;
  readonly #table: LookTable;
  #thing: Thing | undefined;
  #model: Model | undefined;
  #looks: Look[] = [];

  constructor(world: World, table: LookTable) {
    this.#world = world;
    this.#table = table;
  }

  /** If the core refuses the new thing, the old one stays. */
  show(material: Choice, model = this.#model): void {
    const looks = (model?.materials ?? []).map((outer) => ({
      outer,
      inner: LOOKS[material].inner,
    }));
    let stale = looks;
    try {
      const mesh = model
        ? this.#dress(model.mesh, looks)
        : toMesh(gateway(material), this.#table.numberOf(LOOKS[material]));
      const thing = this.#world.add({ mesh, material, position: PLINTH_TOP, fixed: true });
      this.#thing?.remove();
      if (this.#model && this.#model !== model) {
        disposeModel(this.#model);
      }
      [stale, this.#looks, this.#thing, this.#model] = [this.#looks, looks, thing, model];
    } finally {
      for (const look of stale) {
        this.#table.forget(look);
      }
    }
  }

  reset(): void {
    this.#thing?.reset();
  }

  #dress(mesh: MeshData, looks: Look[]): MeshData {
    const numbers = looks.map((look) => this.#table.numberOf(look));
    return { ...mesh, looks: (mesh.looks as Uint32Array).map((index) => numbers[index] ?? 0) };
  }
}
