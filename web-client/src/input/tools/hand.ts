import { type Point, rotate, subtract } from "../../geometry.ts";
import { propsOf } from "../../motion/picture.ts";
import { css, WHITE } from "../../paint/color.ts";
import { dot, line, ring } from "../../paint/painting.ts";
import type { Decoration } from "../../paint/renderer.ts";
import type { Room } from "../../room.ts";
import { canBeHeld } from "../pick.ts";
import type { Tool } from "./tool.ts";

const RIPPLE_MS = 450;

/** Drags, throws and taps. The server decides what each does. */
export const handTool: Tool = ({ room, pointer, at: start, pick }) => {
  const picked = pick(start);
  const body = picked && canBeHeld(picked) ? picked : undefined;
  const id = body?.id;
  const grip = body && { body: id, at: rotate(subtract(start, body.position), -body.angle) };
  let at = start;
  room.send({ type: "grab", at, pointer, id });
  if (id !== undefined) room.lead.grab(id, pointer, at, performance.now());

  function release(velocity: Point): void {
    const seq = room.outbox.send({ type: "release", pointer, velocity });
    if (id !== undefined) room.lead.release(id, room.client.room?.paused ? [0, 0] : velocity, seq, performance.now());
  }

  return {
    move(to) {
      at = to;
      room.outbox.move(pointer, { type: "drag", to, pointer });
      if (id !== undefined) room.lead.drag(id, to);
    },
    end({ velocity, isTap }) {
      release(isTap ? [0, 0] : velocity);
      if (!isTap || room.onSelect) return;
      room.send({ type: "tap", at, id });
      ripple(room, at);
    },
    cancel: () => release([0, 0]),
    paint(painting) {
      if (!grip || !painting.picture.body(id)) return;
      const held = painting.picture.locate(grip);
      line(painting, [held, at], css(WHITE, 0.7), 2 * painting.pixel);
      dot(painting, held, 3 * painting.pixel, "#fff");
    },
    isHolding: () =>
      body !== undefined ||
      propsOf(room.client.frame?.props ?? new Map(), "hand").some(
        ([, hand]) => hand.player === room.client.welcome?.player && hand.pointer === pointer && hand.holding,
      ),
  };
};

/** Shows at once that a tap was felt, before the server can answer. */
export function ripple({ renderer }: Room, at: Point): void {
  const began = performance.now();
  const decoration: Decoration = (painting) => {
    const left = 1 - (performance.now() - began) / RIPPLE_MS;
    const radius = (painting.calm ? 12 : 26 - 22 * left ** 2) * painting.pixel;
    if (left <= 0) renderer.decorations.delete(decoration);
    else ring(painting, at, radius, css(WHITE, left * 0.7), 2 * painting.pixel);
  };
  renderer.decorations.add(decoration);
}
