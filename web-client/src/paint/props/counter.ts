import type { CounterProp } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import type { Painter } from "../painting.ts";
import { boxAround, shiftInto } from "../placement.ts";
import { FAINT_INK, INK, LEGIBLE_SIZE, text } from "../text.ts";

/** A number under its name. It stays in view when the camera is elsewhere. */
export const counter: Painter<CounterProp> = {
  isStatic: true,

  overlay({ name, value, at, height, color }, painting) {
    const { camera } = painting;
    const digits = value.toLocaleString("en");
    const size = Math.max(14, height / painting.pixel);
    const captionSize = Math.max(LEGIBLE_SIZE, size * 0.36);
    const above = (size + captionSize) * 0.62;
    const width = 0.7 * Math.max(digits.length * size, name.length * captionSize);
    const box = boxAround(camera.toCanvas(at), width, 2 * above + captionSize);
    const middle = camera.toWorld(add(camera.toCanvas(at), shiftInto(box, camera.viewport, camera)));
    text(painting, name, add(middle, [0, above * painting.pixel]), {
      size: captionSize,
      color: FAINT_INK,
      weight: 600,
    });
    text(painting, digits, middle, { size, color: color ?? INK, weight: 700 });
  },
};
