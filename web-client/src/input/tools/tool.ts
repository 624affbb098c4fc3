import type { Point } from "../../geometry.ts";
import type { Painting } from "../../paint/painting.ts";
import type { Hit } from "../pick.ts";
import type { InputTarget } from "../target.ts";

/** The start of a press, in the world's coordinates. */
export interface PressStart {
  room: InputTarget;
  pointer: number;
  at: Point;
  /** The body that this pointer would hit at a point. */
  pick(at: Point): Hit | undefined;
}

/** What a tool does with the rest of a press. Exactly one of `end` and `cancel` is called. */
export interface Gesture {
  /** `move` is held back until the press is certainly a drag, and not a tap or the first finger of a pinch. */
  waitsForDrag?: boolean;
  move?(at: Point): void;
  end?(release: { at: Point; velocity: Point; isTap: boolean }): void;
  cancel?(): void;
  /** Draws what only this player sees, while the press lasts. */
  paint?(painting: Painting): void;
  isHolding?(): boolean;
}

export interface Tool {
  (start: PressStart): Gesture;
  /** It sends nothing to the room, so those who only watch may use it. */
  onlyLooks?: boolean;
}
