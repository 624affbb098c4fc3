import type { CellsProp } from "../../generated/protocol.ts";
import { css } from "../color.ts";
import type { Painter } from "../painting.ts";
import { text } from "../text.ts";

const COLOR = 0x7fe7ff;

/** The spatial index as a quadtree, and how many tests it saves. */
export const cells: Painter<CellsProp> = {
  isStatic: true,

  behind({ side, splits }, { context, pixel, scene }) {
    context.beginPath();
    context.rect(0, 0, ...scene.size);
    context.clip();
    context.beginPath();
    let next = 0;
    const trace = (x: number, y: number, size: number) => {
      if (splits[next++] !== "1") return;
      const half = size / 2;
      context.rect(x + half - pixel / 2, y, pixel, size);
      context.rect(x, y + half - pixel / 2, size, pixel);
      for (const quarter of [0, 1, 2, 3]) trace(x + (quarter & 1) * half, y + (quarter >> 1) * half, half);
    };
    trace(0, 0, side);
    context.fillStyle = css(COLOR, 0.3);
    context.fill();
  },

  overlay({ pairs_tested, all_pairs }, painting) {
    const { context, camera, pixel } = painting;
    const words = `${pairs_tested.toLocaleString("en")} pairs tested, of ${all_pairs.toLocaleString("en")}`;
    const middle = camera.centre[0];
    context.beginPath();
    context.roundRect(middle - 135 * pixel, 10 * pixel, 270 * pixel, 28 * pixel, 14 * pixel);
    context.fillStyle = "#090a18d9";
    context.fill();
    text(painting, words, [middle, 24 * pixel], { size: 14, color: css(COLOR) });
  },
};
