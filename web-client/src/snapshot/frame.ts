import type { BodyId, Look, PlayerId, Prop, PropId } from "../generated/protocol.ts";
import type { Point } from "../geometry.ts";

/** Positions in metres, as two columns. */
export interface Points {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

/**
 * Everything that is drawn at one tick. The decoder never changes a frame that it has returned. `ids`, `looks` and
 * `props`, and each look and prop in them, stay the same objects from frame to frame until they change.
 */
export interface Frame extends Points {
  /** The room's tick, which never goes back. */
  readonly tick: number;
  /** The world's own tick, in which props state their times. It stands still in a pause and goes back on a rewind. */
  readonly worldTick: number;
  /** Whether snapshots may have been skipped before this one. */
  readonly keyframe: boolean;
  readonly size: readonly [number, number];
  /** The bodies, in ascending order. `looks`, `x`, `y` and `angle` run parallel. */
  readonly ids: Uint32Array;
  readonly looks: readonly Look[];
  /** From -π up to π. */
  readonly angle: Float32Array;
  /** Bodies that wrapped or respawned since the last frame, and so must not be interpolated. */
  readonly jumped: ReadonlySet<BodyId>;
  readonly props: ReadonlyMap<PropId, Prop>;
  /** The point set of each prop that has one. `prop-data.ts` reads those that hold more than positions. */
  readonly points: ReadonlyMap<PropId, Points>;
  /** The grid of each prop that has one. Each stays the same object until it changes. */
  readonly grids: ReadonlyMap<PropId, Uint8Array>;
  /** The `seq` of each player's latest command, if it was applied since the last frame. */
  readonly applied: readonly (readonly [PlayerId, number])[];
}

/** Where one body is. */
export interface Pose {
  id: BodyId;
  position: Point;
  angle: number;
}

export function posesIn(columns?: Pick<Frame, "ids" | "x" | "y" | "angle">): Pose[] {
  const { ids = [], x = [], y = [], angle = [] } = columns ?? {};
  return Array.from(ids, (id, i) => ({ id, position: [x[i], y[i]], angle: angle[i] }));
}
