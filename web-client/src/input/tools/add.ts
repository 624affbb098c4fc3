import type { Shape } from "../../generated/protocol.ts";
import { add, clamp, distance, nearestOnSegment, type Point, subtract } from "../../geometry.ts";
import { paintBody } from "../../paint/bodies/body.ts";
import { line } from "../../paint/painting.ts";
import type { Tool } from "./tool.ts";

/** CSS pixels by which a drawn outline may be straightened. */
const SIMPLIFY_TOLERANCE = 2.5;
const MAX_CORNERS = 48;
/** A stroke whose ends are closer than this fraction of its length is a loop. */
const LOOP_GAP = 0.25;

export interface NewBody {
  kind: "ball" | "box" | "drawn";
  /** Its width, as a fraction of the room's longer side. */
  size: number;
  color: string;
}

/**
 * Adds a ball or a box where the press ends, thrown as it was flicked; or the shape that the press draws.
 * A press that never enters the room adds nothing.
 */
export function addTool({ kind, size, color }: NewBody): Tool {
  return ({ room, at: start }) => {
    const { camera } = room.renderer;
    const width = size * Math.max(...camera.worldSize);
    const path = [start];
    const stock: Shape = kind === "box" ? { box: [width, width] } : { circle: width / 2 };
    const intoRoom = ([x, y]: Point): Point => [clamp(x, 0, camera.worldSize[0]), clamp(y, 0, camera.worldSize[1])];
    return {
      move: (at) => path.push(at),
      end({ at, velocity }) {
        if (path.every((point) => distance(point, intoRoom(point)) > 0)) return;
        const restitution = kind === "ball" ? 0.6 : 0.1;
        const body = kind === "drawn" ? drawnBody(path, 1 / camera.scale) : { shape: stock, position: at, velocity };
        if (body)
          room.outbox.send({ type: "spawn", body: { ...body, color, restitution, position: intoRoom(body.position) } });
      },
      paint(painting) {
        const { context, pixel } = painting;
        context.globalAlpha = 0.8;
        if (kind === "drawn") line(painting, path, color, 8 * pixel);
        else
          paintBody(
            context,
            { id: 0, look: { shape: stock, color }, position: path[path.length - 1], angle: 0 },
            pixel,
          );
      },
    };
  };
}

/** A loop becomes a solid polygon; any other stroke, a bent bar. */
function drawnBody(path: Point[], pixel: number): { shape: Shape; position: Point } | undefined {
  const length = path.reduce((sum, point, i) => sum + distance(point, path[i - 1] ?? point), 0);
  if (length < 12 * pixel) return undefined;
  const isLoop = distance(path[0], path[path.length - 1]) < length * LOOP_GAP;
  const outline = isLoop ? largestSimpleLoop(path) : path;
  let corners = simplify(outline, SIMPLIFY_TOLERANCE * pixel);
  for (let times = 2; corners.length > MAX_CORNERS; times++)
    corners = simplify(outline, times * SIMPLIFY_TOLERANCE * pixel);
  if (isLoop && distance(corners[0], corners[corners.length - 1]) < 4 * pixel) corners.pop();
  const position = corners.reduce((sum, point) => add(sum, point, 1 / corners.length), [0, 0]);
  const points = corners.map((point) => subtract(point, position));
  return {
    position,
    shape: isLoop && points.length > 2 ? { polygon: points } : { chain: { points, radius: 4 * pixel } },
  };
}

/** Douglas and Peucker's simplification: keeps the ends, and the points that stray from a straight line. */
function simplify(path: Point[], tolerance: number): Point[] {
  const [first, last] = [path[0], path[path.length - 1]];
  const strays = path.map((point) => distance(point, nearestOnSegment(point, first, last)));
  const worst = strays.indexOf(Math.max(...strays));
  if (strays[worst] <= tolerance) return [first, last];
  return [...simplify(path.slice(0, worst + 1), tolerance), ...simplify(path.slice(worst), tolerance).slice(1)];
}

/** People overshoot when they close a loop. This keeps the longest part that lies between two crossing edges. */
function largestSimpleLoop(path: Point[]): Point[] {
  const side = (a: Point, b: Point, c: Point) =>
    Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  const parts = (a: Point, b: Point, c: Point, d: Point) => side(a, b, c) * side(a, b, d) < 0;
  for (let end = 3; end <= path.length; end++) {
    const [c, d] = [path[end - 1], path[end % path.length]];
    for (let start = 1; start < end - 1; start++) {
      const [a, b] = [path[start - 1], path[start]];
      if (!parts(a, b, c, d) || !parts(c, d, a, b)) continue;
      const [inner, outer] = [path.slice(start, end), [...path.slice(0, start), ...path.slice(end)]];
      return largestSimpleLoop(inner.length > outer.length ? inner : outer);
    }
  }
  return path;
}
