import { add, distance, lerpPoint, type Point, rotate, subtract, TAU } from "../../geometry.ts";
import type { Tool } from "../../input/tools/tool.ts";
import { css, SHADE } from "../../paint/color.ts";
import { line, type Painting } from "../../paint/painting.ts";
import { text } from "../../paint/text.ts";
import { figure, roundUp } from "./numbers.ts";

const COLOR = "#ffd166";
/** CSS pixels: how near to a body's middle an end snaps to it, and the least space between two marks. */
const SNAP = 10;
const MARK_GAP = 12;

/** A line that only this viewer sees, with its length and its angle. It stays until the next is drawn. A tap selects. */
export class Ruler {
  private ends?: [Point, Point];

  readonly tool: Tool = Object.assign(
    (({ room, at: start, pick }) => {
      const snapped = (at: Point) => {
        const middle = pick(at)?.position;
        return middle && distance(middle, at) * room.renderer.camera.scale < SNAP ? middle : at;
      };
      const from = snapped(start);
      return {
        waitsForDrag: true,
        move: (to) => {
          this.ends = [from, snapped(to)];
        },
        end({ at, isTap }) {
          const body = isTap && pick(at);
          if (body) room.onSelect?.(body.id);
        },
      };
    }) satisfies Tool,
    { onlyLooks: true },
  );

  readonly paint = (painting: Painting): void => {
    if (!this.ends) return;
    const { pixel } = painting;
    const [from, to] = this.ends;
    const [length, [dx, dy]] = [distance(from, to), subtract(to, from)];
    const angle = Math.atan2(dy, dx);
    const across = rotate([0, pixel], angle);
    line(painting, this.ends, COLOR, 2 * pixel);
    for (let along = 0; along < length; along += roundUp(MARK_GAP * pixel)) {
      const mark = lerpPoint(from, to, along / length);
      line(painting, [mark, add(mark, across, -5)], COLOR, pixel);
    }
    for (const end of this.ends) line(painting, [add(end, across, 8), add(end, across, -8)], COLOR, 2 * pixel);
    const words = `${figure(length)} m, ${((angle * 360) / TAU).toFixed(1)}°`;
    text(painting, words, add(lerpPoint(from, to, 0.5), [0, 18 * pixel]), { size: 14, color: COLOR, rim: css(SHADE) });
  };
}
