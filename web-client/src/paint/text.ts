import { add, type Box, overlaps, type Point } from "../geometry.ts";
import { FONT_FAMILY } from "./canvas.ts";
import { css, mix, type Rgb, SHADE } from "./color.ts";
import type { Painting } from "./painting.ts";
import { boxAround, isInView, moved, shiftInto } from "./placement.ts";

const LINE_HEIGHT = 1.3;

export const INK = "#e9ebff";
export const FAINT_INK = "#b4b9e0";
/** CSS pixels: the smallest letters that are easy to read on a phone. */
export const LEGIBLE_SIZE = 11;

interface TextStyle {
  /** The height of the letters, in CSS pixels. */
  size: number;
  color?: string;
  weight?: number;
  /** CSS pixels from the point to the text's left end. Without it, the text is centred. */
  indent?: number;
  /** It is left out where it would overlap other text that has this set. */
  yields?: boolean;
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

/** Returns false if other text has taken a part of the box. */
function takeSpace({ labels }: Painting, box: Box): boolean {
  const isFree = !labels.some((label) => overlaps(label, box));
  if (isFree) labels.push(box);
  return isFree;
}

/** Wraps text so that its own first letter decides which way it runs, as `dir="auto"` does. */
export const isolated = (words: string) => `\u2068${words}\u2069`;

/** Writes text at a point in the world, if that is in view. It is moved if need be, so that none of it is cut off. */
export function text(painting: Painting, words: string, at: Point, style: TextStyle): void {
  const { context, camera } = painting;
  if (!isInView(camera, at)) return;
  inPixelsAt(painting, at, () => {
    setFont(context, style.size, style.weight ?? 500);
    const lines = words.split("\n").map(isolated);
    const width = Math.max(...lines.map((line) => context.measureText(line).width));
    const offset: Point = [style.indent === undefined ? 0 : style.indent + width / 2, 0];
    const box = boxAround(add(camera.toCanvas(at), offset), width, (1 + (lines.length - 1) * LINE_HEIGHT) * style.size);
    const shift = shiftInto(box, camera.viewport, camera);
    if (style.yields && !takeSpace(painting, moved(box, shift))) return;
    context.translate(...add(offset, shift));
    context.textAlign = "center";
    context.fillStyle = style.color ?? INK;
    for (const [row, line] of lines.entries()) {
      const y = (row - (lines.length - 1) / 2) * style.size * LINE_HEIGHT;
      if (style.rim) {
        context.strokeStyle = style.rim;
        context.lineWidth = style.size * 0.3;
        context.strokeText(line, 0, y);
      }
      context.fillText(line, 0, y);
    }
  });
}

/**
 * A name on a coloured pill, whose left end is `offset` pixels from a point; with no x offset, it is centred. One that
 * `yields` is left out where it would overlap another.
 */
export function nameTag(painting: Painting, name: string, at: Point, color: Rgb, offset: Point, yields = false): void {
  const { context, camera } = painting;
  if (!isInView(camera, at)) return;
  inPixelsAt(painting, at, () => {
    setFont(context, 12, 600);
    const width = context.measureText(name).width + 16;
    const anchor = camera.toCanvas(at);
    const middle: Point = [offset[0] && offset[0] + width / 2, offset[1]];
    const box = boxAround(add(anchor, middle), width, 20);
    const shift = shiftInto(box, camera.viewport, camera);
    if (yields && !takeSpace(painting, moved(box, shift))) return;
    context.translate(...add(middle, shift));
    context.beginPath();
    context.roundRect(-width / 2, -10, width, 20, 10);
    context.fillStyle = css(color);
    context.fill();
    context.fillStyle = css(mix(color, SHADE, 0.92));
    context.fillText(isolated(name), 8 - width / 2, 0.5);
  });
}
