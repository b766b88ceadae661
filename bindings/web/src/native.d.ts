/** What Emscripten makes of native/glue.c. Numbers named `world` and `out` are addresses. */
declare module "brisance-native" {
  type Status = number;

  export interface Native {
    /** Replaced whenever the memory grows. */
    HEAPU8: Uint8Array<ArrayBuffer>;
    UTF8ToString(address: number): string;
    _malloc(size: number): number;
    _free(address: number): void;

    _brz_world_error(world: number): number;
    _brz_world_interpolate(world: number, share: number): Status;
    _brz_bullet_step(world: number, seconds: number): Status;
    _brz_mesh_destroy(world: number, mesh: bigint): Status;
    _brz_rigid_reset(world: number, rigid: bigint, keep: number): Status;
    _brz_rigid_destroy(world: number, rigid: bigint): Status;

    _web_create_world(maxPieces: number, budgetMs: number, out: number): Status;
    _web_create_mesh(
      world: number,
      arrays: number,
      vertexCount: number,
      indexCount: number,
      look: number,
      hollow: number,
      out: number,
    ): Status;
    _web_create_rigid(
      world: number,
      mesh: bigint,
      preset: number,
      demolition: number,
      isFixed: boolean,
      mass: number,
      motion: number,
      thing: number,
      out: number,
    ): Status;
    _web_read_rigid(world: number, rigid: bigint, out: number): Status;
    _web_count_pieces(world: number, out: number): Status;
    _web_cast_ray(world: number, ends: number, out: number): Status;
    _web_shoot(world: number, ray: number, damage: number, radius: number, impulse: number): Status;
    _web_explode(
      world: number,
      position: number,
      damage: number,
      range: number,
      impulse: number,
    ): Status;
    _web_poll_event(world: number, out: number): number;
    _web_take_changes(world: number, out: number): Status;
    _web_view_mesh(world: number, mesh: bigint, out: number): Status;
  }

  export default function instantiate(): Promise<Native>;
}
