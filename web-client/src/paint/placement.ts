import { type Box, clamp, overlaps, type Point } from "../geometry.ts";
import type { Camera } from "./camera.ts";

/** CSS pixels between text and an edge or an obstacle. */
const MARGIN = 4;

export const boxAround = ([x, y]: Point, width: number, height: number): Box => ({
  left: x - width / 2,
  top: y - height / 2,
  right: x + width / 2,
  bottom: y + height / 2,
});

export const moved = ({ left, top, right, bottom }: Box, [x, y]: Point): Box => ({
  left: left + x,
  top: top + y,
  right: right + x,
  bottom: bottom + y,
});

/** CSS pixels. Text may belong to a point this far outside the viewport, as a caption under the floor does. */
const OVERHANG = 30;

export const isInView = (camera: Camera, at: Point) =>
  overlaps(boxAround(camera.toCanvas(at), 2 * OVERHANG, 2 * OVERHANG), camera.viewport);

/** Returns the shortest move that puts a box inside `area` and clear of the camera's obstacles. */
export function shiftInto(box: Box, area: Box, { obstacles }: Camera): Point {
  const inArea = ([x, y]: Point): Point => [
    clamp(x, area.left + MARGIN - box.left, area.right - MARGIN - box.right),
    clamp(y, area.top + MARGIN - box.top, area.bottom - MARGIN - box.bottom),
  ];
  const isClear = (shift: Point) => !obstacles.some((obstacle) => overlaps(moved(box, shift), obstacle));
  const [x, y] = inArea([0, 0]);
  if (isClear([x, y])) return [x, y];
  const pastEachSide = obstacles.flatMap(({ left, top, right, bottom }): Point[] => [
    [left - MARGIN - box.right, y],
    [right + MARGIN - box.left, y],
    [x, top - MARGIN - box.bottom],
    [x, bottom + MARGIN - box.top],
  ]);
  const clear = pastEachSide.map(inArea).filter(isClear);
  return clear.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [x, y];
}
