/** The memory of one WebAssembly instance: arguments in, results and errors out. */
import instantiate, { type Native } from "brisance-native";

import type { Quat, Vec3 } from "./types.js";

/** Room for the longest result, which is a list of changes. */
const RESULT_BYTES = 8192;

/** A call was refused, and has changed nothing. */
export class BrisanceError extends Error {
  override name = "BrisanceError";
}

/** Reads the cells that native/glue.c has written, in their order. */
export class Results {
  readonly #native: Native;
  #view: DataView;
  #at: number;

  constructor(native: Native, address: number) {
    this.#native = native;
    this.#view = new DataView(native.HEAPU8.buffer);
    this.#at = address - 8;
  }

  number(): number {
    return this.#view.getFloat64((this.#at += 8), true);
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  handle(): bigint {
    return this.#view.getBigUint64((this.#at += 8), true);
  }

  text(): string {
    return this.#native.UTF8ToString(this.number());
  }

  vector(): Vec3 {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  rotation(): Quat {
    return { ...this.vector(), w: this.number() };
  }

  /** A copy of what the next cell points to, unless that is null. */
  bytes(size: number): ArrayBuffer | undefined {
    const address = this.number();
    return address ? this.#native.HEAPU8.buffer.slice(address, address + size) : undefined;
  }
}

export class Core {
  readonly native: Native;
  readonly world: number;
  /** Where a call is to write its results. */
  readonly out: number;

  static async create(maxPieces: number, budgetMs: number): Promise<Core> {
    return new Core(await instantiate(), maxPieces, budgetMs);
  }

  private constructor(native: Native, maxPieces: number, budgetMs: number) {
    this.native = native;
    this.out = this.#allocate(RESULT_BYTES);
    native.HEAPU8.fill(0, this.out, this.out + RESULT_BYTES);
    const status = native._web_create_world(maxPieces, budgetMs, this.out);
    this.world = this.results().number();
    this.check(status);
  }

  check(status: number): void {
    if (status !== 0) {
      const message = this.native.UTF8ToString(this.native._brz_world_error(this.world));
      throw new BrisanceError(message.replace(/brz_\w+_def\./g, ""));
    }
  }

  /** Of the last call. Read them before the next. */
  results(status = 0): Results {
    this.check(status);
    return new Results(this.native, this.out);
  }

  /** Calls `use` with a function that copies an array in, until `use` returns. */
  lend<T>(use: (copy: (array: ArrayBufferView | undefined) => number) => T): T {
    const addresses: number[] = [];
    try {
      return use((array) => {
        if (!array) {
          return 0;
        }
        const address = this.#allocate(array.byteLength);
        addresses.push(address);
        this.native.HEAPU8.set(
          new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
          address,
        );
        return address;
      });
    } finally {
      for (const address of addresses) {
        this.native._free(address);
      }
    }
  }

  #allocate(size: number): number {
    const address = size < 2 ** 31 ? this.native._malloc(size) : 0;
    if (!address) {
      throw new BrisanceError("out of memory");
    }
    return address;
  }
}

export function pack(vectors: Vec3[], ...numbers: number[]): Float64Array {
  return new Float64Array([...vectors.flatMap(({ x, y, z }) => [x, y, z]), ...numbers]);
}
