import { add, clamp, distance, type Point, rotate, subtract } from "../geometry.ts";
import { boundingRadius, nearestInShape } from "../shape.ts";
import { type DrawnBody, type InterpolatedFrame, sceneOf } from "./interpolated-frame.ts";

/** A move is made in steps of this fraction of the body's radius, so that none passes through a thin wall. */
const STEP = 0.25;
const MAX_STEPS = 64;

/** The fixed bodies that stop one body, and the room's edge. The body counts as the disc that holds it. */
export class Walls {
  private readonly radius: number;
  /** Each with how near the disc's centre may come: its radius, or less if it is already nearer. */
  private readonly walls: { wall: DrawnBody; clearance: number }[] = [];
  private readonly limits?: [low: Point, high: Point];

  /** It finds those within `range` of the body. */
  constructor(frame: InterpolatedFrame, { position, look }: DrawnBody, range: number) {
    const radius = boundingRadius(look.shape);
    this.radius = radius;
    for (const [index, { fixed, sensor, layer = 0, ignores = 0, shape }] of frame.looks.entries()) {
      const passes =
        sensor || look.sensor || (ignores >>> (look.layer ?? 0)) & 1 || ((look.ignores ?? 0) >>> layer) & 1;
      if (!fixed || passes) continue;
      const wall = frame.bodyAt(index);
      if (distance(position, wall.position) > boundingRadius(shape) + radius + range) continue;
      const gap = distance(position, nearestOn(wall, position));
      if (gap > 0 && gap < radius + range) this.walls.push({ wall, clearance: Math.min(radius, gap) });
    }
    if (sceneOf(frame.props)?.boundary !== "bounce") return;
    const [[x, y], [width, height]] = [position, frame.size];
    this.limits = [
      [Math.min(x, radius), Math.min(y, radius)],
      [Math.max(x, width - radius), Math.max(y, height - radius)],
    ];
  }

  /** Returns how far the body gets from a point if it tries to move `by`, sliding along what it meets. */
  slide(from: Point, by: Point): Point {
    const steps = Math.ceil(Math.hypot(...by) / (STEP * this.radius));
    let at = from;
    for (let step = 0; step < Math.min(steps, MAX_STEPS); step++) {
      const next = this.pushOut(this.pushOut(add(at, by, 1 / steps)));
      // In a sharp corner, each wall pushes it into the other.
      if (this.walls.some(({ wall, clearance }) => distance(next, nearestOn(wall, next)) < 0.99 * clearance)) break;
      at = next;
    }
    return subtract(at, from);
  }

  private pushOut(point: Point): Point {
    let at = point;
    for (const { wall, clearance } of this.walls) {
      const nearest = nearestOn(wall, at);
      const gap = distance(at, nearest);
      if (gap > 0 && gap < clearance) at = add(nearest, subtract(at, nearest), clearance / gap);
    }
    if (!this.limits) return at;
    const [low, high] = this.limits;
    return [clamp(at[0], low[0], high[0]), clamp(at[1], low[1], high[1])];
  }
}

function nearestOn({ position, angle, look }: DrawnBody, point: Point): Point {
  return add(position, rotate(nearestInShape(look.shape, rotate(subtract(point, position), -angle)), angle));
}
