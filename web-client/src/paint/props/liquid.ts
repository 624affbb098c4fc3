import { FULL_FOAM, FULL_LEVEL } from "../../generated/constants.ts";
import type { LiquidProp } from "../../generated/protocol.ts";
import { type Point, TAU } from "../../geometry.ts";
import { css, mix, rgb, SHADE, WHITE } from "../color.ts";
import { contours, type Field } from "../liquid/contours.ts";
import { paintDrain, paintTap } from "../liquid/fittings.ts";
import type { Painter, Painting } from "../painting.ts";
import { noise } from "../random.ts";

/** In cells. */
const DROPLET_RADIUS = 0.3;
const BUBBLE_RADIUS = 0.22;
/** Bands of light under the surface: each one's depth in cells, and its opacity. */
const GLOWS = [
  [5, 0.06],
  [2.6, 0.08],
  [1, 0.12],
];
const FOAM = 0xc8f2ff;
const MAX_BUBBLES = 600;

/**
 * Water, as one translucent shape over the bodies. It is a few Canvas paths, so it needs no GPU and uses one if there
 * is one.
 */
export const liquid: Painter<LiquidProp> = {
  isStatic: true,

  behind({ drains = [] }, painting) {
    for (const drain of drains) paintDrain(drain, painting);
  },

  front(prop, painting, id) {
    const { context, frame, pixel } = painting;
    const [grid, droplets] = [frame.grids.get(id), frame.points.get(id)];
    if (!grid) return;
    const { levels, foam, shown } = liquidGrid(prop, grid, frame.size);
    const [color, cell] = [rgb(prop.color), frame.size[0] / levels.columns];
    const { body, top } = trace(levels, FULL_LEVEL / 2);

    // With no GPU, a flat colour is far quicker to fill than a gradient.
    context.fillStyle = css(mix(color, SHADE, 0.2), 0.62);
    context.fill(body);

    context.save();
    context.clip(body);
    for (const [reach, opacity] of GLOWS) {
      context.fillStyle = css(mix(color, WHITE, 0.6), opacity);
      context.fill(band(top, reach * cell, frame.size[0]));
    }
    paintFoam(foam, cell, painting);
    context.restore();

    context.beginPath();
    for (const run of top) curve(context, run);
    context.strokeStyle = css(mix(color, WHITE, 0.75), 0.85);
    context.lineWidth = 1.5 * pixel;
    context.stroke();

    context.beginPath();
    for (let i = 0; droplets && i < droplets.x.length; i++) {
      if (shown[i] > 0)
        disc(context, droplets.x[i], droplets.y[i], shown[i] * DROPLET_RADIUS * cell * (0.7 + 0.6 * noise(id, i)));
    }
    context.fillStyle = css(mix(color, WHITE, 0.55), 0.85);
    context.fill();
    for (const tap of prop.taps ?? []) paintTap(tap, painting);
  },
};

/** Names the parts of the grid, as protocol/src/prop/liquid.rs describes them. */
function liquidGrid({ cells: [columns, rows] }: LiquidProp, grid: Uint8Array | Float32Array, size: Point) {
  const [across, up] = [Math.ceil(columns / 2), Math.ceil(rows / 2)];
  const [foamStart, shownStart] = [columns * rows, columns * rows + across * up];
  const foamSize: Point = [(size[0] * 2 * across) / columns, (size[1] * 2 * up) / rows];
  return {
    levels: { values: grid.subarray(0, foamStart), columns, rows, size },
    foam: { values: grid.subarray(foamStart, shownStart), columns: across, rows: up, size: foamSize },
    shown: grid.subarray(shownStart),
  };
}

/** Returns the shape within a field's contour, and the stretches of its outline that face up. */
function trace(field: Field, level: number): { body: Path2D; top: Point[][] } {
  const [body, top] = [new Path2D(), [] as Point[][]];
  for (const outline of contours(field, level)) {
    curve(body, [...outline, outline[0]]);
    let run: Point[] = [];
    outline.forEach((from, index) => {
      const to = outline[(index + 1) % outline.length];
      if (from[0] - to[0] <= 0.25 * Math.abs(to[1] - from[1])) run = [];
      else if (run.length > 0) run.push(to);
      else {
        run = [from, to];
        top.push(run);
      }
    });
  }
  return { body, top };
}

/** Adds a smooth line from the first point to the last, which rounds off those between. */
function curve(path: CanvasPath, points: Point[]): void {
  path.moveTo(...points[0]);
  for (let i = 1; i < points.length - 1; i++) {
    const [before, [x, y], after] = [points[i - 1], points[i], points[i + 1]];
    if ((before[0] === x && after[0] === x) || (before[1] === y && after[1] === y)) path.lineTo(x, y);
    else path.quadraticCurveTo(x, y, (x + after[0]) / 2, (y + after[1]) / 2);
  }
  path.lineTo(...points[points.length - 1]);
}

/** What lies within `depth` under some lines. It thins out towards their ends, except at the room's walls. */
function band(lines: Point[][], depth: number, width: number): Path2D {
  const path = new Path2D();
  for (const points of lines) {
    const [right, left] = [points[0][0], points[points.length - 1][0]];
    const [toLeft, toRight] = [left > 0 ? left : -Infinity, right < width ? right : Infinity];
    const depthAt = (x: number) => depth * Math.sin(Math.min(Math.PI / 2, (x - toLeft) / depth, (toRight - x) / depth));
    path.moveTo(...points[0]);
    for (const [x, y] of points) path.lineTo(x, y + depth / 20);
    for (const [x, y] of points.toReversed()) path.lineTo(x, y - depthAt(x));
  }
  return path;
}

/** A pale cloud for each level of foam, and bubbles in it that rise as time passes. */
function paintFoam(foam: Field, cell: number, { context, frame }: Painting): void {
  context.fillStyle = css(FOAM, 0.17);
  for (let level = 0.5; level < FULL_FOAM; level++) context.fill(trace(foam, level).body);
  context.beginPath();
  for (let i = 0, count = 0; i < foam.values.length && count < MAX_BUBBLES; i++) {
    for (let bubble = 0; bubble < foam.values[i]; bubble++, count++) {
      const age = frame.tick / 40 + noise(i, bubble);
      const seed = FULL_FOAM * Math.floor(age) + bubble;
      const size = Math.sin(Math.PI * (age % 1)) * Math.min(1, foam.values[i] - bubble) * (0.4 + noise(~i, seed));
      const x = (((i % foam.columns) + noise(i, seed)) * foam.size[0]) / foam.columns;
      const y = ((Math.floor(i / foam.columns) + (age % 1)) * foam.size[1]) / foam.rows;
      disc(context, x, y, size * BUBBLE_RADIUS * cell);
    }
  }
  context.fillStyle = css(WHITE, 0.5);
  context.fill();
}

function disc(path: CanvasPath, x: number, y: number, radius: number): void {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, TAU);
}
