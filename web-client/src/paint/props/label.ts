import type { LabelProp } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import type { Painter } from "../painting.ts";
import { FAINT_INK, text } from "../text.ts";

export const label: Painter<LabelProp> = {
  timeless: true,

  overlay({ text: words, body, at, height, color }, painting) {
    const middle = add(at, painting.picture.body(body)?.position ?? [0, 0]);
    text(painting, words, middle, { size: height / painting.pixel, color: color ?? FAINT_INK });
  },
};
