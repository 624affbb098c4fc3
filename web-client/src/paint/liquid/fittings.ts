import type { Drain, WaterTap } from "../../generated/protocol.ts";
import { css, SHADE } from "../color.ts";
import { dot, line, type Painting } from "../painting.ts";

const METAL = "#aab4d4";
const DARK_METAL = "#6f7aa3";

/** A nozzle that points the way the water leaves, with a light that shows whether it is on. */
export function paintTap({ position, velocity, width, on = true }: WaterTap, painting: Painting): void {
  const { context, pixel } = painting;
  const half = Math.max(width / 2 + 3 * pixel, 7 * pixel);
  context.save();
  context.translate(...position);
  context.rotate(Math.atan2(velocity[1], velocity[0]));
  for (const [color, back, length, across] of [
    [DARK_METAL, 3, 2.6, 1],
    [METAL, 0.5, 0.8, 1.25],
  ] as const) {
    context.beginPath();
    context.roundRect(-back * half, -across * half, length * half, 2 * across * half, 0.3 * half);
    context.fillStyle = color;
    context.fill();
  }
  dot(painting, [-1.7 * half, 0], 0.55 * half, on ? "#6ee7a0" : css(SHADE, 0.7));
  context.restore();
}

/** A dark opening behind bars. */
export function paintDrain({ position: [x, y], size: [width, height] }: Drain, painting: Painting): void {
  const { context, pixel } = painting;
  const [left, bottom] = [x - width / 2, y - height / 2];
  context.fillStyle = css(SHADE, 0.8);
  context.fillRect(left, bottom, width, height);
  const gaps = Math.min(40, Math.max(2, Math.round(width / (8 * pixel))));
  for (let bar = 0; bar <= gaps; bar++) {
    const at = left + (width * bar) / gaps;
    const ends = [bottom, bottom + height].map((end): [number, number] => [at, end]);
    line(painting, ends, DARK_METAL, 2 * pixel);
  }
}
