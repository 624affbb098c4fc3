import { clamp, type Point } from "../geometry.ts";
import { FONT_FAMILY } from "./canvas.ts";
import { css, mix, type Rgb, SHADE } from "./color.ts";
import type { Painting } from "./painting.ts";

export const INK = "#e9ebff";
export const FAINT_INK = "#b4b9e0";

interface TextStyle {
  /** The height of the letters, in CSS pixels. */
  size: number;
  color?: string;
  weight?: number;
  align?: CanvasTextAlign;
  /** The colour of a rim round the letters, which sets them off from whatever passes behind. */
  rim?: string;
}

/** Runs `draw` in CSS pixels with y down, and the origin at a point in the world. */
export function inPixelsAt({ context, camera }: Painting, at: Point, draw: () => void): void {
  context.save();
  camera.inPixels(context);
  context.translate(...camera.toCanvas(at));
  draw();
  context.restore();
}

function setFont(context: CanvasRenderingContext2D, size: number, weight: number): void {
  context.font = `${weight} ${size.toFixed(1)}px ${FONT_FAMILY}`;
  context.textBaseline = "middle";
}

/** Wraps text so that its own first letter decides which way it runs, as `dir="auto"` does. */
export const isolated = (words: string) => `\u2068${words}\u2069`;

/** Writes text with its middle at a point in the world. */
export function text(painting: Painting, words: string, at: Point, style: TextStyle): void {
  const { context } = painting;
  inPixelsAt(painting, at, () => {
    setFont(context, style.size, style.weight ?? 500);
    context.textAlign = style.align ?? "center";
    context.fillStyle = style.color ?? INK;
    const lines = words.split("\n");
    for (const [row, line] of lines.entries()) {
      const y = (row - (lines.length - 1) / 2) * style.size * 1.3;
      if (style.rim) {
        context.strokeStyle = style.rim;
        context.lineWidth = style.size * 0.3;
        context.strokeText(isolated(line), 0, y);
      }
      context.fillText(isolated(line), 0, y);
    }
  });
}

/** A name on a coloured pill, whose left end is `offset` pixels from a point; with no x offset, it is centred. */
export function nameTag(painting: Painting, name: string, at: Point, color: Rgb, offset: Point): void {
  const { context, camera } = painting;
  inPixelsAt(painting, at, () => {
    setFont(context, 12, 600);
    const width = context.measureText(name).width + 16;
    // It stays whole for as long as its point is in view.
    const [x] = camera.toCanvas(at);
    const left = clamp(offset[0] || -width / 2, Math.min(-x, 0), Math.max(camera.width - x, 0) - width);
    context.beginPath();
    context.roundRect(left, offset[1] - 10, width, 20, 10);
    context.fillStyle = css(color);
    context.fill();
    context.fillStyle = css(mix(color, SHADE, 0.92));
    context.fillText(isolated(name), left + 8, offset[1] + 0.5);
  });
}
