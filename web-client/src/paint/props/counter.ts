import type { CounterProp } from "../../generated/protocol.ts";
import type { Painter } from "../painting.ts";
import { FAINT_INK, INK, text } from "../text.ts";

export const counter: Painter<CounterProp> = {
  isStatic: true,

  overlay({ name, value, at, height, color }, painting) {
    const size = Math.max(14, height / painting.pixel);
    const captionSize = Math.max(10, size * 0.36);
    const above = (size + captionSize) * 0.62 * painting.pixel;
    text(painting, name, [at[0], at[1] + above], { size: captionSize, color: FAINT_INK, weight: 600 });
    text(painting, value.toLocaleString("en"), at, { size, color: color ?? INK, weight: 700 });
  },
};
