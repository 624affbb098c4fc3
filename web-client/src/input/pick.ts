import { type Point, rotate } from "../geometry.ts";
import type { DrawnBody, InterpolatedFrame } from "../motion/interpolated-frame.ts";
import { boundingRadius, distanceToShape } from "../shape.ts";

export const canBeHeld = ({ look }: DrawnBody) => !look.fixed && !look.untouchable;

/** The body drawn nearest to a point and within `margin` of it. One that can be held wins over scenery. */
export function pick(frame: InterpolatedFrame, [x, y]: Point, margin: number): DrawnBody | undefined {
  let best: { body: DrawnBody; cost: number } | undefined;
  for (let index = 0; index < frame.ids.length; index++) {
    const { shape } = frame.looks[index];
    const offset: Point = [x - frame.x[index], y - frame.y[index]];
    if (Math.hypot(...offset) > boundingRadius(shape) + margin) continue;
    const body = frame.bodyAt(index);
    const gap = distanceToShape(shape, rotate(offset, -body.angle));
    const cost = gap + (canBeHeld(body) ? 0 : margin);
    if (gap <= margin && (!best || cost <= best.cost)) best = { body, cost };
  }
  return best?.body;
}
