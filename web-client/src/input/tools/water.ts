import { SPONGE_RADIUS } from "../../generated/constants.ts";
import type { Command } from "../../generated/protocol.ts";
import { clamp, type Point } from "../../geometry.ts";
import { css, WHITE } from "../../paint/color.ts";
import { ring } from "../../paint/painting.ts";
import type { Tool } from "./tool.ts";

/** One `pour` runs for 250 ms, so a stream goes on through a late message or two. */
const REPEAT_MS = 50;
/** The first command waits this many times as long, in case the finger is half of a pinch. */
const FIRST_BEAT = 3;

/** Pours water, or soaks it up, for as long as the press lasts. */
export function waterTool(type: Extract<Command["type"], "pour" | "soak">): Tool {
  return ({ room, at: start }) => {
    let at = start;
    const send = () => {
      const [width, height] = room.renderer.camera.worldSize;
      const inside: Point = [clamp(at[0], 0, width), clamp(at[1], 0, height)];
      room.outbox.send({ type, at: inside });
    };
    let beats = 0;
    const timer = setInterval(() => ++beats >= FIRST_BEAT && send(), REPEAT_MS);
    return {
      move(to) {
        at = to;
      },
      end() {
        clearInterval(timer);
        send();
      },
      cancel: () => clearInterval(timer),
      paint(painting) {
        const [width, height] = painting.frame.size;
        const radius = type === "soak" ? SPONGE_RADIUS * Math.max(height, (width * 9) / 16) : 14 * painting.pixel;
        ring(painting, at, radius, css(WHITE, 0.6), 1.5 * painting.pixel);
      },
    };
  };
}
