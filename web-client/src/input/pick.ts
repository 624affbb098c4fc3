import type { Attachment } from "../generated/protocol.ts";
import { clamp, distance, type Point, rotate } from "../geometry.ts";
import type { DrawnBody, InterpolatedFrame } from "../motion/interpolated-frame.ts";
import { boundingRadius, nearestInShape } from "../shape.ts";
import { positionsOf } from "../snapshot/prop-data.ts";

export const canBeHeld = ({ look }: DrawnBody) => !look.fixed && !look.untouchable;

/** A body, and the point of it that was hit. */
export interface Hit extends DrawnBody {
  attachment: Attachment;
}

/** Returns the body drawn nearest to a point and within `margin` of it. One that can be held wins over a fixed one. */
export function pick(frame: InterpolatedFrame, [x, y]: Point, margin: number): Hit | undefined {
  let best: { hit: Hit; cost: number } | undefined;
  for (let index = 0; index < frame.ids.length; index++) {
    const { shape } = frame.looks[index];
    const offset: Point = [x - frame.x[index], y - frame.y[index]];
    if (Math.hypot(...offset) > boundingRadius(shape) + margin) continue;
    const body = frame.bodyAt(index);
    const local = rotate(offset, -body.angle);
    const at = nearestInShape(shape, local);
    const gap = distance(at, local);
    const cost = gap + (canBeHeld(body) ? 0 : margin);
    if (gap <= margin && (!best || cost <= best.cost))
      best = { hit: { ...body, attachment: { body: body.id, at } }, cost };
  }
  return best?.hit;
}

/** Whether a point is within `margin` of something other than a body that reacts to a hand. */
export function isNearProp({ props, points, grids, size }: InterpolatedFrame, at: Point, margin: number): boolean {
  return [...points].some(([id, pairs]) => {
    const prop = props.get(id);
    if (prop?.type === "liquid") {
      const [column, row] = prop.cells.map((count, axis) => Math.floor(clamp(at[axis] / size[axis], 0, 0.999) * count));
      return Boolean(grids.get(id)?.[row * prop.cells[0] + column]);
    }
    if (!prop || !["cloth", "dots", "emitter"].includes(prop.type)) return false;
    const { x, y } = positionsOf(prop, pairs);
    return x.some((_, i) => distance(at, [x[i], y[i]]) < margin);
  });
}
