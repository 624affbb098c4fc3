import type { LabelProp } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import { css, isBright, rgb, SHADE } from "../color.ts";
import type { Painter } from "../painting.ts";
import { FAINT_INK, text } from "../text.ts";

/** Device pixels. Smaller letters would be only a smudge. */
const MIN_HEIGHT = 6;

export const label: Painter<LabelProp> = {
  isStatic: true,

  overlay({ text: words, body, at, height, color }, painting) {
    if ((height / painting.pixel) * painting.camera.pixelRatio < MIN_HEIGHT) return;
    const middle = add(at, painting.frame.body(body)?.position ?? [0, 0]);
    const ink = color ?? FAINT_INK;
    // A body's trail has the colour of its label, and would strike it out.
    const rim = isBright(rgb(ink)) ? css(SHADE, 0.8) : undefined;
    text(painting, words, middle, { size: height / painting.pixel, color: ink, rim });
  },
};
