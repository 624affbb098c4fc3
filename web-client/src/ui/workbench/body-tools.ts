// The tools that add bodies. A drag gives the size, and a tap gives a usual one.

import type { Body } from "../../generated/protocol.ts";
import { add, clamp, distance, lerpPoint, type Point, subtract } from "../../geometry.ts";
import type { Tool } from "../../input/tools/tool.ts";
import { paintBody } from "../../paint/bodies/body.ts";
import { NOTHING } from "../lab/selection.ts";
import { onGrid, type ToolContext } from "./tool-context.ts";

/** Makes a body from the two ends of a drag. */
type Maker = (from: Point, to: Point, context: ToolContext) => Body;

/** Its density makes a box of two squares a side weigh a kilogram, in a room of any size. */
const loose = ({ grid, color }: ToolContext) => ({ density: 1 / (2 * grid) ** 2, color });

/** The width and height of a drag, neither of which is less than half a square. */
function extent(from: Point, to: Point, { grid }: ToolContext): Point {
  const [x, y] = subtract(to, from).map((length) => Math.max(Math.abs(length), grid / 2));
  return [x, y];
}

/** `usual` is the drag that a tap stands for, in squares from the tap. */
function bodyTool(usual: [Point, Point], make: Maker): (context: ToolContext) => Tool {
  return (context) =>
    ({ room, at }) => {
      const [width, height] = room.renderer.camera.worldSize;
      const place = ([x, y]: Point) => onGrid(context, [clamp(x, 0, width), clamp(y, 0, height)]);
      const start = place(at);
      const tapped = make(add(start, usual[0], context.grid), add(start, usual[1], context.grid), context);
      let body = tapped;
      return {
        waitsForDrag: true,
        move(to) {
          body = distance(start, place(to)) < context.grid / 4 ? tapped : make(start, place(to), context);
        },
        async end() {
          const id = (await context.run({ type: "spawn", body }))?.id;
          if (id != null) context.select({ ...NOTHING, bodies: [id] });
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
  (from, to, context) => ({ shape: { circle: distance(from, to) }, position: from, ...loose(context) }),
);

export const boxTool = bodyTool(across(1, 1), (from, to, context) => ({
  shape: { box: extent(from, to, context) },
  position: lerpPoint(from, to, 0.5),
  ...loose(context),
}));

export const wallTool = bodyTool(across(4, 0), (from, to, { grid }) => ({
  shape: { box: [distance(from, to), grid / 2] },
  position: lerpPoint(from, to, 0.5),
  angle: Math.atan2(to[1] - from[1], to[0] - from[0]),
  fixed: true,
}));

/** A right triangle whose slope is the drag. */
export const rampTool = bodyTool(across(4, 2), (from, to, context) => {
  const [foot, top] = from[1] < to[1] ? [from, to] : [to, from];
  const [width, height] = extent(from, to, context);
  const [x, y] = [(top[0] < foot[0] ? -width : width) / 2, height / 2];
  return { shape: { polygon: [...across(x, y), [x, -y]] }, position: lerpPoint(from, to, 0.5), fixed: true };
});
