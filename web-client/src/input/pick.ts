import { type Point, rotate } from "../geometry.ts";
import type { DrawnBody, Picture } from "../motion/picture.ts";
import { gapTo, reachOf } from "../shape.ts";

export const canBeHeld = ({ look }: DrawnBody) => !look.fixed && !look.untouchable;

/** The body drawn nearest to a point and within `margin` of it. One that can be held wins over scenery. */
export function pick(picture: Picture, [x, y]: Point, margin: number): DrawnBody | undefined {
  let best: { body: DrawnBody; cost: number } | undefined;
  for (let index = 0; index < picture.ids.length; index++) {
    const { shape } = picture.looks[index];
    const offset: Point = [x - picture.x[index], y - picture.y[index]];
    if (Math.hypot(...offset) > reachOf(shape) + margin) continue;
    const body = picture.bodyAt(index);
    const gap = gapTo(shape, rotate(offset, -body.angle));
    const cost = gap + (canBeHeld(body) ? 0 : margin);
    if (gap <= margin && (!best || cost <= best.cost)) best = { body, cost };
  }
  return best?.body;
}
