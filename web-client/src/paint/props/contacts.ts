import { type Painter, traceArrow } from "../painting.ts";

/** Each contact's point, with an arrow along its normal. */
export const contacts: Painter<unknown> = {
  isStatic: true,

  overlay(_, painting, id) {
    const { context, frame, pixel, discs } = painting;
    const { x, y } = frame.points.get(id) ?? { x: [], y: [] };
    context.beginPath();
    for (let i = 0; i + 1 < x.length; i += 2) {
      traceArrow(painting, [x[i], y[i]], [x[i + 1], y[i + 1]]);
      discs.disc(x[i], y[i], 3 * pixel, 0xffffff);
    }
    context.strokeStyle = "#ffffffd0";
    context.lineWidth = 1.5 * pixel;
    context.stroke();
  },
};
