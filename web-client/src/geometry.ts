export { TICKS_PER_SECOND } from "./generated/constants.ts";

/** A place or a direction: metres with y up in the world, CSS pixels with y down on the screen. */
export type Point = [x: number, y: number];

/** A rectangle on the canvas, in CSS pixels. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const TAU = Math.PI * 2;

export const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));
export const lerp = (from: number, to: number, fraction: number) => from + (to - from) * fraction;
export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const add = (a: Point, b: Point, times = 1): Point => [a[0] + b[0] * times, a[1] + b[1] * times];
export const subtract = (a: Point, b: Point): Point => add(a, b, -1);
export const lerpPoint = (a: Point, b: Point, fraction: number): Point => add(a, subtract(b, a), fraction);

/** Returns the same direction as an angle from -π to π. */
export const wrapAngle = (angle: number) => angle - TAU * Math.round(angle / TAU);

export function rotate([x, y]: Point, angle: number): Point {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function nearestOnSegment(point: Point, a: Point, b: Point): Point {
  const [dx, dy] = subtract(b, a);
  const fraction = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  return lerpPoint(a, b, clamp(fraction, 0, 1));
}

export const overlaps = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** The edges of a path, as pairs of points. */
export function edges(points: readonly Point[], closed: boolean): [Point, Point][] {
  return points.slice(0, closed ? undefined : -1).map((point, i) => [point, points[(i + 1) % points.length]]);
}
