import type { Painting } from "../painting.ts";
import { paintBody, paintGlow } from "./body.ts";
import { paintFlame } from "./flame.ts";
import { groupsOf } from "./groups.ts";
import { shadesOf } from "./shades.ts";

/** With more moving bodies than this in view, they are drawn flat, in a batch where possible. */
const MAX_SHADED_BODIES = 800;
/** CSS pixels. A body this large is drawn in full even in a crowd. */
const LARGE_RADIUS = 12;

/** Paints every body but the scenery. */
export function paintBodies(painting: Painting): void {
  const { context, frame, camera, pixel } = painting;
  const { moving, lit, radii } = groupsOf(frame);
  const [left, top] = camera.toWorld([0, 0]);
  const [right, bottom] = camera.toWorld([camera.width, camera.height]);
  const { x, y } = frame;
  const inView = (i: number) =>
    x[i] + radii[i] > left && x[i] - radii[i] < right && y[i] + radii[i] > bottom && y[i] - radii[i] < top;
  const seen = camera.zoom > 1 ? moving.filter(inView) : moving;
  const isCrowd = seen.length > MAX_SHADED_BODIES;
  if (isCrowd) paintCrowd(painting, seen);
  else for (const index of seen) paintBody(context, frame.bodyAt(index), pixel);
  for (const index of lit) {
    const body = frame.bodyAt(index);
    if (body.look.flame) paintFlame(painting, body);
    if (body.look.glow && (!isCrowd || body.look.fixed)) paintGlow(context, body, pixel);
  }
}

function paintCrowd({ context, discs, frame, pixel }: Painting, indices: number[]): void {
  const { radii, colors, isDisc } = groupsOf(frame);
  const { x, y, angle, looks } = frame;
  let large = 0;
  for (const index of indices) {
    const isLarge = radii[index] > LARGE_RADIUS * pixel && large++ < MAX_SHADED_BODIES;
    if (!isLarge && isDisc[index]) {
      discs.disc(x[index], y[index], radii[index], colors[index]);
      continue;
    }
    const { shape, sensor } = looks[index];
    const sin = Math.sin(angle[index]);
    const cos = Math.cos(angle[index]);
    if (isLarge || sensor || !("box" in shape || "polygon" in shape)) paintBody(context, frame.bodyAt(index), pixel);
    else if ("box" in shape) {
      const dx = (cos * shape.box[0]) / 2;
      const dy = (sin * shape.box[0]) / 2;
      discs.streak(x[index] - dx, y[index] - dy, x[index] + dx, y[index] + dy, shape.box[1] / 2, colors[index]);
    } else {
      context.beginPath();
      for (const [u, v] of shape.polygon) context.lineTo(x[index] + u * cos - v * sin, y[index] + u * sin + v * cos);
      context.fillStyle = shadesOf(context, colors[index]).plain;
      context.fill();
    }
  }
}
