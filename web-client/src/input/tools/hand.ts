import type { Point } from "../../geometry.ts";
import { propsOf } from "../../motion/interpolated-frame.ts";
import { css, WHITE } from "../../paint/color.ts";
import { dot, line } from "../../paint/painting.ts";
import { canBeHeld } from "../pick.ts";
import { aim } from "./aim.ts";
import { ripple } from "./ripple.ts";
import type { Gesture, PressStart, Tool } from "./tool.ts";

/** Drags, throws, aims and taps. While the player is selecting, only a drag reaches the room. */
export const handTool: Tool = (start) => (start.room.onSelect ? grabOnDrag(start) : (aim(start) ?? grab(start)));

function grabOnDrag(start: PressStart): Gesture {
  const picked = start.pick(start.at);
  let held: Gesture | undefined;
  return {
    waitsForDrag: true,
    move(to) {
      held ??= grab({ ...start, pick: () => picked });
      held.move?.(to);
    },
    end: (release) => held?.end?.(release),
    cancel: () => held?.cancel?.(),
    paint: (painting) => held?.paint?.(painting),
    isHolding: () => held?.isHolding?.() ?? false,
  };
}

function grab({ room, pointer, at: start, pick }: PressStart): Gesture {
  const picked = pick(start);
  const body = picked && canBeHeld(picked) ? picked : undefined;
  const id = body?.id;
  const grip = body?.attachment;
  let at = start;
  room.outbox.send({ type: "grab", at, pointer, id });
  if (id !== undefined) room.prediction.grab(id, pointer, at, performance.now());

  function release(velocity: Point): void {
    const seq = room.outbox.send({ type: "release", pointer, velocity });
    if (id !== undefined)
      room.prediction.release(id, room.client.room?.paused ? [0, 0] : velocity, seq, performance.now());
  }

  return {
    move(to) {
      at = to;
      room.outbox.drag(pointer, to);
      if (id !== undefined) room.prediction.drag(id, to);
    },
    end({ velocity, isTap }) {
      release(isTap ? [0, 0] : velocity);
      if (id !== undefined) room.follower.followBriefly(id, performance.now());
      if (!isTap) return;
      room.outbox.send({ type: "tap", at, id });
      ripple(room, at);
    },
    cancel: () => release([0, 0]),
    paint(painting) {
      if (id === undefined || !grip || !room.prediction.holds(id)) return;
      const held = painting.frame.locate(grip);
      line(painting, [held, at], css(WHITE, 0.7), 2 * painting.pixel);
      dot(painting, held, 3 * painting.pixel, "#fff");
    },
    isHolding: () =>
      body !== undefined ||
      propsOf(room.client.frame?.props ?? new Map(), "hand").some(
        ([, hand]) => hand.player === room.client.welcome?.player && hand.pointer === pointer && hand.holding,
      ),
  };
}
