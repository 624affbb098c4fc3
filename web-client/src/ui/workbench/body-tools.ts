// The tools that add bodies. A drag gives the size, and a tap gives a usual one.

import type { Body } from "../../generated/protocol.ts";
import { add, clamp, distance, lerpPoint, type Point, subtract } from "../../geometry.ts";
import type { Tool } from "../../input/tools/tool.ts";
import { paintBody } from "../../paint/bodies/body.ts";
import { NOTHING } from "../lab/selection.ts";
import { type Bench, onGrid } from "./bench.ts";

/** Makes a body from the two ends of a drag. */
type Maker = (from: Point, to: Point, bench: Bench) => Body;

/** Its density makes a box of two squares a side weigh a kilogram, in a room of any size. */
const loose = ({ grid, color }: Bench) => ({ density: 1 / (2 * grid) ** 2, color });

/** The width and height of a drag, neither of which is less than half a square. */
function extent(from: Point, to: Point, { grid }: Bench): Point {
  const [x, y] = subtract(to, from).map((length) => Math.max(Math.abs(length), grid / 2));
  return [x, y];
}

/** `usual` is the drag that a tap stands for, in squares from the tap. */
function bodyTool(usual: [Point, Point], make: Maker): (bench: Bench) => Tool {
  return (bench) =>
    ({ room, at }) => {
      const [width, height] = room.renderer.camera.worldSize;
      const place = ([x, y]: Point) => onGrid(bench, [clamp(x, 0, width), clamp(y, 0, height)]);
      const start = place(at);
      const tapped = make(add(start, usual[0], bench.grid), add(start, usual[1], bench.grid), bench);
      let body = tapped;
      return {
        waitsForDrag: true,
        move(to) {
          body = distance(start, place(to)) < bench.grid / 4 ? tapped : make(start, place(to), bench);
        },
        async end() {
          const id = (await bench.run({ type: "spawn", body }))?.id;
          if (id != null) bench.select({ ...NOTHING, bodies: [id] });
        },
        paint({ context, pixel }) {
          context.globalAlpha = 0.7;
          paintBody(
            context,
            { id: 0, look: { shape: body.shape, color: body.color }, position: body.position, angle: body.angle ?? 0 },
            pixel,
          );
        },
      };
    };
}

const across = (x: number, y: number): [Point, Point] => [
  [-x, -y],
  [x, y],
];

export const ballTool = bodyTool(
  [
    [0, 0],
    [1, 0],
  ],
  (from, to, bench) => ({ shape: { circle: distance(from, to) }, position: from, ...loose(bench) }),
);

export const boxTool = bodyTool(across(1, 1), (from, to, bench) => ({
  shape: { box: extent(from, to, bench) },
  position: lerpPoint(from, to, 0.5),
  ...loose(bench),
}));

export const wallTool = bodyTool(across(4, 0), (from, to, { grid }) => ({
  shape: { box: [distance(from, to), grid / 2] },
  position: lerpPoint(from, to, 0.5),
  angle: Math.atan2(to[1] - from[1], to[0] - from[0]),
  fixed: true,
}));

/** A right triangle whose slope is the drag. */
export const rampTool = bodyTool(across(4, 2), (from, to, bench) => {
  const [foot, top] = from[1] < to[1] ? [from, to] : [to, from];
  const [width, height] = extent(from, to, bench);
  const [x, y] = [(top[0] < foot[0] ? -width : width) / 2, height / 2];
  return { shape: { polygon: [...across(x, y), [x, -y]] }, position: lerpPoint(from, to, 0.5), fixed: true };
});
