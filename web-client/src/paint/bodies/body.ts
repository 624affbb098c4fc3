import type { Shape } from "../../generated/protocol.ts";
import { edges, TAU } from "../../geometry.ts";
import { memo } from "../../memo.ts";
import type { DrawnBody } from "../../motion/interpolated-frame.ts";
import { boundingRadius, primitivesOf } from "../../shape.ts";
import { colorOf, css, WHITE } from "../color.ts";
import { shadesOf } from "./shades.ts";

/** CSS pixels. A smaller ball has no room for a mark that shows its spin. */
const MIN_MARKED_RADIUS = 7;

/** A shape as Canvas paths: one for all its polygons, and one for each thick line or disc. */
const pathsOf = memo((shape: Shape) => {
  const solid = new Path2D();
  const lines: { path: Path2D; width: number }[] = [];
  for (const piece of primitivesOf(shape)) {
    const path = piece.solid ? solid : new Path2D();
    // Overlapping polygons would cancel if they wound opposite ways.
    const area = edges(piece.points, true).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0);
    const points = area < 0 ? [...piece.points].reverse() : piece.points;
    path.moveTo(...points[0]);
    for (const point of points) path.lineTo(...point);
    if (piece.solid) path.closePath();
    else {
      // Canvas drops a line of no length, caps and all.
      if (points.length === 1) path.lineTo(points[0][0] + piece.radius / 1000, points[0][1]);
      lines.push({ path, width: piece.radius * 2 });
    }
  }
  return { solid, lines };
});

/** Fills a shape, grown by `margin` all round, with one colour. */
function fillShape(
  context: CanvasRenderingContext2D,
  shape: Shape,
  color: string,
  margin: number,
  pixel: number,
): void {
  const { solid, lines } = pathsOf(shape);
  context.fillStyle = context.strokeStyle = color;
  context.fill(solid);
  context.lineWidth = margin * 2;
  if (margin > 0) context.stroke(solid);
  for (const { path, width } of lines) {
    context.lineWidth = Math.max(width + margin * 2, 2.5 * pixel);
    context.stroke(path);
  }
}

/** Runs `draw` in a body's own coordinates. */
function inBody(context: CanvasRenderingContext2D, { position, angle }: DrawnBody, draw: () => void): void {
  context.save();
  context.translate(...position);
  context.rotate(angle);
  draw();
  context.restore();
}

/** A band of colour round a body, for painting under it. */
export function paintOutline(context: CanvasRenderingContext2D, body: DrawnBody, color: string, margin: number): void {
  inBody(context, body, () => fillShape(context, body.look.shape, color, margin, 0));
}

/** Paints one body in full. `pixel` is one CSS pixel in metres. */
export function paintBody(context: CanvasRenderingContext2D, body: DrawnBody, pixel: number): void {
  const { look } = body;
  const { shape } = look;
  const shades = shadesOf(context, colorOf(look, body.id));
  if ("circle" in shape && !look.sensor && !look.fixed) {
    paintBall(context, body, shape.circle, pixel);
    return;
  }
  inBody(context, body, () => {
    const { solid, lines } = pathsOf(shape);
    const isWire = lines.some(({ width }) => width < 8 * pixel);
    if (look.sensor) {
      fillShape(context, shape, isWire ? shades.plain : shades.veil, 0, pixel);
      context.strokeStyle = shades.plain;
      context.lineWidth = 1.5 * pixel;
      context.stroke(solid);
      context.beginPath();
      if ("circle" in shape) context.arc(0, 0, shape.circle, 0, TAU);
      context.stroke();
    } else {
      fillShape(context, shape, shades.rim, 0.6 * pixel, pixel);
      fillShape(context, shape, shades.face, -0.9 * pixel, isWire ? 0.6 * pixel : pixel);
      if ("circle" in shape) paintRings(context, shape.circle, shades.well, shades.rim);
    }
  });
}

/** The rings that tell a fixed disc from a ball. */
function paintRings(context: CanvasRenderingContext2D, radius: number, well: string, cap: string): void {
  for (const [fraction, color] of [
    [0.68, well],
    [0.4, cap],
  ] as const) {
    context.beginPath();
    context.arc(0, 0, radius * fraction, 0, TAU);
    context.fillStyle = color;
    context.fill();
  }
}

function paintBall(context: CanvasRenderingContext2D, body: DrawnBody, radius: number, pixel: number): void {
  const size = Math.max(radius, pixel);
  context.save();
  context.transform(size, 0, 0, size, ...body.position);
  context.beginPath();
  context.arc(0, 0, 1, 0, TAU);
  context.fillStyle = shadesOf(context, colorOf(body.look, body.id)).ball;
  context.fill();
  if (radius > MIN_MARKED_RADIUS * pixel) {
    context.beginPath();
    context.arc(0, 0, 0.7, body.angle - 0.42, body.angle + 0.42);
    context.strokeStyle = "#ffffff59";
    context.lineWidth = 0.13;
    context.stroke();
  }
  context.restore();
}

/** The light that a glowing body gives off, for painting over it. */
export function paintGlow(context: CanvasRenderingContext2D, body: DrawnBody, pixel: number): void {
  const { shape, glow = 0 } = body.look;
  const color = colorOf(body.look, body.id);
  const spread = Math.min(16 * pixel, Math.max(boundingRadius(shape), 5 * pixel));
  inBody(context, body, () => {
    context.globalCompositeOperation = "lighter";
    const bands = spread > 9 * pixel ? 6 : 2;
    for (let band = 1; band <= bands; band++) {
      fillShape(context, shape, css(color, (glow * 0.3) / bands), spread * (band / bands) ** 2, pixel);
    }
    fillShape(context, shape, css(WHITE, glow * 0.2), 0, pixel);
  });
}
