import { TICKS_PER_SECOND } from "../../geometry.ts";
import type { Trails } from "../../motion/trails.ts";
import { colorOf, css } from "../color.ts";
import { line, type Painting } from "../painting.ts";

/** Paints the paths that bodies have taken, fading with age. */
export function paintTrails(painting: Painting, trails: Trails): void {
  const { frame, pixel, context } = painting;
  const shades = 8;
  context.lineCap = "butt";
  for (const [id, { seconds, points }] of trails.byBody) {
    const body = frame.body(id);
    if (!body) continue;
    const path = points.filter(({ tick }) => tick < frame.tick).map(({ x, y }): [number, number] => [x, y]);
    path.push(body.position);
    const perShade = Math.ceil(Math.max(path.length, (seconds * TICKS_PER_SECOND) / 2) / shades);
    for (let shade = 0, end = path.length; end > 1; shade++, end -= perShade) {
      const color = css(colorOf(body.look, id), 0.65 * (1 - shade / shades));
      line(painting, path.slice(Math.max(0, end - perShade - 1), end), color, 2 * pixel);
    }
  }
  context.lineCap = "round";
}
