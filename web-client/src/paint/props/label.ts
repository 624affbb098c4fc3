import type { LabelProp } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import { css, isBright, rgb, SHADE } from "../color.ts";
import type { Painter } from "../painting.ts";
import { FAINT_INK, LEGIBLE_SIZE, text } from "../text.ts";

/** CSS pixels. A smaller label is left out, since at a legible size it would hide what it names. */
const MIN_HEIGHT = 4;

export const label: Painter<LabelProp> = {
  isStatic: true,

  overlay({ text: words, body, at, height, color }, painting) {
    const size = height / painting.pixel;
    if (size < MIN_HEIGHT) return;
    const middle = add(at, painting.frame.body(body)?.position ?? [0, 0]);
    const ink = color ?? FAINT_INK;
    // A body's trail has the colour of its label, and would strike it out.
    const rim = isBright(rgb(ink)) ? css(SHADE, 0.8) : undefined;
    text(painting, words, middle, { size: Math.max(size, LEGIBLE_SIZE), color: ink, rim, yields: size < LEGIBLE_SIZE });
  },
};
