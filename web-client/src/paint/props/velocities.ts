import { type Painter, traceArrow } from "../painting.ts";

/** An arrow from each moving body, as long as its velocity. */
export const velocities: Painter<unknown> = {
  isStatic: true,

  overlay(_, painting, id) {
    const { context, frame, pixel } = painting;
    const { x, y } = frame.points.get(id) ?? { x: [], y: [] };
    context.beginPath();
    for (let i = 0; i + 1 < x.length; i += 2) {
      if (Math.hypot(x[i + 1] - x[i], y[i + 1] - y[i]) > 2 * pixel)
        traceArrow(painting, [x[i], y[i]], [x[i + 1], y[i + 1]]);
    }
    context.strokeStyle = "#fff";
    context.lineWidth = 2 * pixel;
    context.stroke();
  },
};
