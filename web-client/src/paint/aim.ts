import { LEAST_PULL } from "../generated/constants.ts";
import { add, distance, type Point, subtract } from "../geometry.ts";
import type { DrawnBody } from "../motion/interpolated-frame.ts";
import { dot, line, type Painting } from "./painting.ts";

const DOTS = 14;
/** The length of the dotted path for a full pull, in full pulls. */
const PATH_LENGTH = 2.6;

/** Draws a shot that is being aimed from a point: the band that is pulled, and the start of the body's path. */
export function paintAim(painting: Painting, { position, look }: DrawnBody, from: Point, color: string): void {
  if (!look.pull) return;
  const { pixel, scene, context } = painting;
  const { speed, length } = look.pull;
  const pulled = distance(position, from);
  if (pulled < LEAST_PULL * length) return;
  const share = Math.min(pulled / length, 1);
  const heading = add([0, 0], subtract(position, from), 1 / pulled);
  const end = add(position, heading, -share * length);
  line(painting, [position, end], color, (2 + 3 * share) * pixel);
  dot(painting, end, 5 * pixel, share < 1 ? color : "#fff");
  // A soft shot is given more time, so that its path is still long enough to aim by.
  const duration = (PATH_LENGTH * length) / speed / Math.sqrt(share);
  context.save();
  for (let index = 1; index <= DOTS; index++) {
    const time = (duration * index) / DOTS;
    context.globalAlpha = 1 - (0.7 * index) / DOTS;
    dot(painting, add(add(position, heading, share * speed * time), scene.gravity, time ** 2 / 2), 2.5 * pixel, "#fff");
  }
  context.restore();
}
