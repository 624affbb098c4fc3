import type { EmitterProp } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import { css, rgb, SHADE, WHITE } from "../color.ts";
import { dot, type Painter, ring } from "../painting.ts";
import { EmitterPath, paintSpray } from "../particles.ts";
import { text } from "../text.ts";

/** CSS pixels. */
const HANDLE_RADIUS = 9;
/** More than the random numbers that one particle draws, so that no two sprays share one. */
const SEEDS_PER_SPRAY = 32;

/** An emitter's particles, and the handle by which it is dragged and switched. */
export const emitter: Painter<EmitterProp> = {
  front(prop, painting, id) {
    const points = painting.frame.points.get(id);
    if (!points) return;
    const path = new EmitterPath(prop, points, painting.frame.tick);
    for (const [index, spray] of prop.sprays.entries()) {
      paintSpray(prop, spray, (id * prop.sprays.length + index) * SEEDS_PER_SPRAY, path, painting);
    }
  },

  overlay(prop, painting, id) {
    const { frame, pixel } = painting;
    const points = frame.points.get(id);
    if (!points) return;
    const at = new EmitterPath(prop, points, frame.tick).at(frame.tick);
    const isOn = prop.runs.at(-1)?.[1] === null;
    dot(painting, at, HANDLE_RADIUS * pixel, css(SHADE, 0.75));
    ring(painting, at, HANDLE_RADIUS * pixel, css(WHITE, isOn ? 0.9 : 0.45), 1.5 * pixel);
    if (isOn) dot(painting, at, (HANDLE_RADIUS / 2) * pixel, css(rgb(prop.sprays[prop.sprays.length - 1].colors[0])));
    if (!prop.label) return;
    text(painting, prop.label, add(at, [0, -(HANDLE_RADIUS + 13) * pixel]), { size: 13, color: css(WHITE, 0.8) });
  },
};
