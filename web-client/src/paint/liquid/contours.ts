import type { Point } from "../../geometry.ts";

/** Values at the centres of cells that share a rectangle equally, row by row from the bottom. */
export interface Field {
  values: ArrayLike<number>;
  columns: number;
  rows: number;
  size: Point;
}

/** The four directions, anticlockwise from the right. */
const STEP_X = [1, 0, -1, 0];
const STEP_Y = [0, 1, 0, -1];

/**
 * Returns the closed outlines of where a field is over `level`, by marching squares. Each has the inside on its left.
 * The field is taken to stay the same from its outermost centres to the rectangle's edges, where outlines close.
 */
export function contours({ values, columns, rows, size }: Field, level: number): Point[][] {
  // Nodes -1 and `columns` lie on the edges, and repeat their neighbours. Beyond those is nothing.
  const valueAt = (x: number, y: number) =>
    x < -1 || y < -1 || x > columns || y > rows
      ? -1
      : values[Math.max(0, Math.min(y, rows - 1)) * columns + Math.max(0, Math.min(x, columns - 1))];
  const place = (node: number, count: number, length: number) =>
    Math.max(0, Math.min((node + 0.5) / count, 1)) * length;
  const outlines: Point[][] = [];
  const traced = new Set<number>();

  /** Follows the outline that passes between a node and the one to its right. */
  function trace(startX: number, startY: number): void {
    const outline: Point[] = [];
    let [x, y, out] = [startX, startY, 0];
    do {
      const [outX, outY] = [x + STEP_X[out], y + STEP_Y[out]];
      const share = (valueAt(x, y) - level) / (valueAt(x, y) - valueAt(outX, outY));
      const [fromX, fromY] = [place(x, columns, size[0]), place(y, rows, size[1])];
      const [toX, toY] = [place(outX, columns, size[0]), place(outY, rows, size[1])];
      outline.push([fromX + (toX - fromX) * share, fromY + (toY - fromY) * share]);
      if (out === 0) traced.add(y * (columns + 2) + x);
      // Nodes that touch only at a corner count as joined, which keeps a slanting stream whole.
      const ahead = (out + 1) % 4;
      if (valueAt(outX + STEP_X[ahead], outY + STEP_Y[ahead]) > level) {
        [x, y, out] = [outX + STEP_X[ahead], outY + STEP_Y[ahead], (out + 3) % 4];
      } else if (valueAt(x + STEP_X[ahead], y + STEP_Y[ahead]) > level) {
        [x, y] = [x + STEP_X[ahead], y + STEP_Y[ahead]];
      } else out = ahead;
    } while (x !== startX || y !== startY || out !== 0);
    outlines.push(outline);
  }

  for (let y = 0; y < rows; y++) {
    for (let x = 0, at = y * columns; x < columns; x++, at++) {
      if (values[at] <= level || (x < columns - 1 && values[at + 1] > level)) continue;
      const last = x < columns - 1 ? x : columns;
      if (!traced.has(y * (columns + 2) + last)) trace(last, y);
    }
  }
  return outlines;
}
