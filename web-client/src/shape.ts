import type { Shape } from "./generated/protocol.ts";
import { add, distance, edges, lerpPoint, nearestOnSegment, type Point, rotate } from "./geometry.ts";
import { memo } from "./memo.ts";

/** Every shape is made of these: a polygon, or a line thickened by a radius. A disc is a line of one point. */
export interface Primitive {
  points: Point[];
  radius: number;
  solid: boolean;
}

const rectangle = (left: number, bottom: number, right: number, top: number): Primitive => ({
  // biome-ignore format: the corners read best on one line
  points: [[left, bottom], [right, bottom], [right, top], [left, top]],
  radius: 0,
  solid: true,
});

/** A shape's primitives, in the body's own coordinates. */
export const primitivesOf: (shape: Shape) => Primitive[] = memo((shape: Shape): Primitive[] => {
  if ("circle" in shape) return [{ points: [[0, 0]], radius: shape.circle, solid: false }];
  if ("box" in shape) return [rectangle(-shape.box[0] / 2, -shape.box[1] / 2, shape.box[0] / 2, shape.box[1] / 2)];
  if ("polygon" in shape) return [{ points: shape.polygon, radius: 0, solid: true }];
  if ("segment" in shape) {
    const { from, to, radius = 0 } = shape.segment;
    return [{ points: [from, to], radius, solid: false }];
  }
  if ("chain" in shape) {
    const { points, closed, radius = 0 } = shape.chain;
    return [{ points: closed ? [...points, points[0]] : points, radius, solid: false }];
  }
  if ("bitmap" in shape) return runsOf(shape.bitmap.rows, shape.bitmap.cell);
  return shape.compound.flatMap(({ shape: part, position = [0, 0], angle = 0 }) =>
    primitivesOf(part).map((piece) => ({
      ...piece,
      points: piece.points.map((at) => add(position, rotate(at, angle))),
    })),
  );
});

/** A rectangle for each run of solid cells. */
function runsOf(rows: string[], cell: number): Primitive[] {
  const cells = rows.map((row) => row.replace(/[^ .0]/gu, "#"));
  const left = (-Math.max(...cells.map((row) => row.length)) * cell) / 2;
  return cells.flatMap((row, line) => {
    const top = (rows.length / 2 - line) * cell;
    return [...row.matchAll(/#+/g)].map((run) =>
      rectangle(left + run.index * cell, top - cell, left + (run.index + run[0].length) * cell, top),
    );
  });
}

/** The distance from the body's position to the shape's farthest point. */
export const boundingRadius = memo((shape: Shape) =>
  primitivesOf(shape).reduce(
    (farthest, { points, radius }) => Math.max(farthest, ...points.map((at) => Math.hypot(...at) + radius)),
    0,
  ),
);

/** Returns the point of a shape that is nearest to `point`, which is itself if it is inside. Both are in the body's coordinates. */
export function nearestInShape(shape: Shape, point: Point): Point {
  let best = { at: point, gap: Number.POSITIVE_INFINITY };
  for (const { points, radius, solid } of primitivesOf(shape)) {
    const sides = edges(points, solid);
    if (solid && sides.filter((side) => crossesRightOf(point, ...side)).length % 2) return point;
    for (const core of [points[0], ...sides.map((side) => nearestOnSegment(point, ...side))]) {
      const gap = distance(point, core) - radius;
      if (gap <= 0) return point;
      if (gap < best.gap) best = { at: lerpPoint(core, point, radius / (gap + radius)), gap };
    }
  }
  return best.at;
}

const crossesRightOf = ([x, y]: Point, a: Point, b: Point) =>
  a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]);
