import type { Point } from "../../geometry.ts";
import type { DrawnBody } from "../../motion/picture.ts";
import type { Painting } from "../../paint/painting.ts";
import type { Room } from "../../room.ts";

/** The start of a press, in the world's coordinates. */
export interface Touchdown {
  room: Room;
  pointer: number;
  at: Point;
  /** The body that this pointer would hit at a point. */
  pick(at: Point): DrawnBody | undefined;
}

/** What a tool does with the rest of a press. Exactly one of `end` and `cancel` is called. */
export interface Stroke {
  move?(at: Point): void;
  end?(lift: { at: Point; velocity: Point; isTap: boolean }): void;
  cancel?(): void;
  /** Draws what only this player sees, while the press lasts. */
  paint?(painting: Painting): void;
  isHolding?(): boolean;
}

export type Tool = (touchdown: Touchdown) => Stroke;
