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
    const past = points.filter(({ tick }) => tick < frame.tick);
    const path = [...past.map(({ x, y }): [number, number] => [x, y]), body.position];
    // Shades go by age, since a room at rest sends few frames and so adds few points.
    const ticksPerShade = (seconds * TICKS_PER_SECOND) / shades;
    for (let shade = 0, end = past.length; shade < shades && end > 0; shade++) {
      const oldest = frame.tick - (shade + 1) * ticksPerShade;
      let start = end;
      while (start > 0 && past[start - 1].tick >= oldest) start--;
      const color = css(colorOf(body.look, id), 0.65 * (1 - shade / shades));
      if (start < end) line(painting, path.slice(start, end + 1), color, 2 * pixel);
      end = start;
    }
  }
  context.lineCap = "round";
}
