import assert from "node:assert/strict";
import { test } from "node:test";
import { contours } from "../src/paint/liquid/contours.ts";

const area = (outline) =>
  outline.reduce((sum, [x, y], i) => sum + (outline.at(i - 1)[0] * y - x * outline.at(i - 1)[1]) / 2, 0);

/** The signed areas of the outlines at 0, for a function on a grid over 8 by 4. */
function areas(height) {
  const values = Float32Array.from(
    { length: 80 * 40 },
    (_, i) => 5 + height(((i % 80) + 0.5) / 10, (Math.floor(i / 80) + 0.5) / 10),
  );
  return contours({ values, columns: 80, rows: 40, size: [8, 4] }, 5).map((outline) =>
    Number(area(outline).toFixed(1)),
  );
}

test("contours close along the edges, and go round blobs one way and holes the other", () => {
  const disc = (x, y) => 1 - Math.hypot(x - 4, y - 2);
  const found = [() => -1, () => 1, (_, y) => 1.23 - y, disc, (x, y) => -disc(x, y)].map(areas);
  assert.deepEqual(found, [[], [32], [9.8], [3.1], [32, -3.1]]);
});
