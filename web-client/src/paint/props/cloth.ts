import type { ClothProp } from "../../generated/protocol.ts";
import { clamp, type Point } from "../../geometry.ts";
import { memo } from "../../memo.ts";
import type { Points } from "../../snapshot/frame.ts";
import { BROKEN_DOWN, BROKEN_RIGHT, type ClothKnots, clothKnots } from "../../snapshot/prop-data.ts";
import { along, css, mix, type Rgb, rgb, SHADE, WHITE } from "../color.ts";
import { dot, type Painter, type Painting } from "../painting.ts";

/** A finer cloth is drawn with several cells to a patch. */
const MAX_PATCHES = 1600;
/** Device pixels. A cloth that is small on the screen is too. */
const MIN_PATCH = 7;
/** CSS pixels by which patches overlap, to close the hairline that would show between two. */
const OVERLAP = 0.9;
/** A unit vector towards the light: up, left, and out of the screen. */
const LIGHT = [-0.48, 0.36, 0.8];

const colorsOf = memo(({ colors }: ClothProp) => colors.map(rgb));

const threadLengths = new WeakMap<ClothProp, number>();

const brokenAt = ({ broken }: ClothKnots, knot: number) => Math.round(broken[knot]);

/** Calls `visit` with the ends of each thread that is whole. */
export function forEachThread(
  { knots: [columns, rows] }: ClothProp,
  pairs: Points | undefined,
  visit: (from: Point, to: Point, knot: number) => void,
): void {
  if (!pairs) return;
  const points = clothKnots(pairs);
  const at = (knot: number): Point => [points.x[knot], points.y[knot]];
  for (let knot = 0; knot < columns * rows; knot++) {
    const broken = brokenAt(points, knot);
    if ((knot + 1) % columns && !(broken & BROKEN_RIGHT)) visit(at(knot), at(knot + 1), knot);
    if (knot + columns < columns * rows && !(broken & BROKEN_DOWN)) visit(at(knot), at(knot + columns), knot);
  }
}

/** The colour of the patch, `span` cells wide, to the right of and below a knot. */
function patchColor(prop: ClothProp, column: number, row: number, span = 1): Rgb {
  const colors = colorsOf(prop);
  const [across, down] = [(column + 0.5) / (prop.knots[0] - 1), (row + 0.5) / Math.max(1, prop.knots[1] - 1)];
  if (prop.pattern === "checks") return colors[((column + row) / span) % colors.length];
  if (prop.pattern === "blend") return along(colors, prop.knots[1] === 1 ? across : (across + down) / 2);
  return colors[Math.min(colors.length - 1, Math.floor((prop.pattern === "bands" ? across : down) * colors.length))];
}

/** Shades a patch by how it faces the light. `corners` go round it. */
function lit(color: Rgb, { x, y, depth }: ClothKnots, [a, b, c, d]: number[]): Rgb {
  const [ux, uy, uz] = [x[c] - x[a], y[c] - y[a], depth[c] - depth[a]];
  const [vx, vy, vz] = [x[d] - x[b], y[d] - y[b], depth[d] - depth[b]];
  const normal = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
  const length = Math.hypot(...normal) * Math.sign(normal[2]) || 1;
  const light = (normal[0] * LIGHT[0] + normal[1] * LIGHT[1] + normal[2] * LIGHT[2]) / length - LIGHT[2];
  return light > 0 ? mix(color, WHITE, light) : mix(color, SHADE, clamp(-light * 0.7, 0, 0.6));
}

/** The knots at the corners of a block, or of as much of it as the cloth has. */
function cornersOf({ knots: [columns, rows] }: ClothProp, [left, top]: Point, [right, bottom]: Point): number[] {
  const knot = (column: number, row: number) => clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1);
  return [knot(left, top), knot(right, top), knot(right, bottom), knot(left, bottom)];
}

function paintSheet(prop: ClothProp, points: ClothKnots, { context, camera, pixel }: Painting): void {
  const [columns, rows] = prop.knots;
  const span = Math.ceil(
    Math.max(
      Math.sqrt((columns * rows) / MAX_PATCHES),
      (MIN_PATCH * pixel) / camera.pixelRatio / threadLength(prop, points),
    ),
  );
  const patches: { corners: number[]; color: Rgb; depth: number }[] = [];
  for (let row = 0; row < rows - 1; row += span) {
    for (let column = 0; column < columns - 1; column += span) {
      const [right, bottom] = [Math.min(columns - 1, column + span), Math.min(rows - 1, row + span)];
      if (!isWhole(points, columns, [column, row], [right, bottom])) continue;
      const corners = cornersOf(prop, [column, row], [right, bottom]);
      // Lit as a wider patch is, so that creases of one cell do not show as facets.
      const around = cornersOf(prop, [column - 1, row - 1], [right + 1, bottom + 1]);
      const depth = points.depth[corners[0]] + points.depth[corners[2]];
      patches.push({ corners, color: lit(patchColor(prop, column, row, span), points, around), depth });
    }
  }
  const { x, y } = points;
  for (const { corners, color } of patches.sort((a, b) => a.depth - b.depth)) {
    context.beginPath();
    for (let corner = 0; corner < 4; corner++) {
      const [knot, opposite] = [corners[corner], corners[corner ^ 2]];
      const [dx, dy] = [x[knot] - x[opposite], y[knot] - y[opposite]];
      const outward = (OVERLAP * pixel) / (Math.sqrt(dx * dx + dy * dy) || 1);
      context.lineTo(x[knot] + dx * outward, y[knot] + dy * outward);
    }
    context.fillStyle = css(color);
    context.fill();
  }
}

/** Measured once for each cloth, along its top row, so that its patches keep their size as it moves. */
function threadLength(prop: ClothProp, { x, y, depth }: ClothKnots): number {
  const lengthOf = (knot: number) =>
    Math.hypot(x[knot + 1] - x[knot], y[knot + 1] - y[knot], depth[knot + 1] - depth[knot]);
  if (!threadLengths.has(prop)) {
    const lengths = Array.from({ length: prop.knots[0] - 1 }, (_, knot) => lengthOf(knot)).sort((a, b) => a - b);
    threadLengths.set(prop, lengths[lengths.length >> 1] || 1);
  }
  return threadLengths.get(prop) ?? 1;
}

function isWhole(points: ClothKnots, columns: number, [left, top]: Point, [right, bottom]: Point): boolean {
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      const threads = (column < right ? BROKEN_RIGHT : 0) | (row < bottom ? BROKEN_DOWN : 0);
      if (brokenAt(points, row * columns + column) & threads) return false;
    }
  }
  return true;
}

/** A rope, or the loose threads at the edges of a cloth's tears. */
function paintThreads(prop: ClothProp, points: ClothKnots, { context, pixel }: Painting): void {
  const [columns, rows] = prop.knots;
  if (rows > 1 && points.broken.every((broken) => broken < 0.5)) return;
  const isFrayed = (knot: number) =>
    [0, -1, 1, -columns, columns, 1 - columns, columns - 1].some(
      (offset) => knot + offset >= 0 && brokenAt(points, knot + offset) > 0,
    );
  context.lineWidth = Math.max(rows === 1 ? prop.thickness : 0, 2 * pixel);
  forEachThread(prop, points, (from, to, knot) => {
    if (rows > 1 && !isFrayed(knot)) return;
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.strokeStyle = css(patchColor(prop, knot % columns, Math.floor(knot / columns)));
    context.stroke();
  });
}

export const cloth: Painter<ClothProp> = {
  behind(prop, painting, id) {
    const pairs = painting.frame.points.get(id);
    if (!pairs) return;
    const points = clothKnots(pairs);
    paintThreads(prop, points, painting);
    if (prop.knots[1] > 1) paintSheet(prop, points, painting);
    // Pins are drawn only when there are few, so not along a whole fixed edge.
    for (const knot of prop.pinned.length <= 8 ? prop.pinned : []) {
      const at: Point = [points.x[knot], points.y[knot]];
      dot(painting, at, 6 * painting.pixel, "#e8ecff");
      dot(painting, at, 2.5 * painting.pixel, css(SHADE));
    }
  },
};
