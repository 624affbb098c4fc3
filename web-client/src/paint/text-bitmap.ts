import { FONT_FAMILY, newContext, resize } from "./canvas.ts";
import { isolated } from "./text.ts";

/** Rows of cells, top row first, as a scene file has them: "#" where there is ink and "." elsewhere. */
export type Bitmap = string[];

export interface TextLayout {
  /** The height of the letters and the greatest width of a line, in pixels. */
  size: number;
  maxWidth: number;
  weight: number;
  /** Emoji keep their own colours. */
  color: string;
}

/** Breaks text between words, in any script, into lines of about equal width. A word that is too long stays whole. */
function wrap(words: string, maxWidth: number, widthOf: (text: string) => number): string[] {
  const target = widthOf(words) / Math.ceil(widthOf(words) / maxWidth);
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(words)) {
    const line = lines[lines.length - 1];
    const isFull = widthOf(line + segment) > maxWidth || widthOf(line.trim()) >= target;
    if (line && isFull && !/^[\s\p{P}]/u.test(segment)) lines.push(segment);
    else lines[lines.length - 1] += segment;
  }
  return lines.map((line) => isolated(line.trim()));
}

/** Draws centred lines of text with the browser's own fonts, on a canvas that just holds them. */
export function drawText(words: string, { size, maxWidth, weight, color }: TextLayout): CanvasRenderingContext2D {
  const context = newContext({ willReadFrequently: true });
  const setFont = (height: number) =>
    Object.assign(context, { font: `${weight} ${height}px ${FONT_FAMILY}`, textAlign: "center" });
  const widthOf = (text: string) => context.measureText(text).width;
  setFont(size);
  const lines = wrap(words, maxWidth, widthOf);
  const fitted = size * Math.min(1, maxWidth / Math.max(...lines.map(widthOf)));
  setFont(fitted);
  const boxes = lines.map((line) => context.measureText(line));
  const half = Math.ceil(Math.max(...boxes.flatMap((box) => [box.actualBoundingBoxLeft, box.actualBoundingBoxRight])));
  const baselines = lines.map((_, row) => Math.ceil(boxes[0].actualBoundingBoxAscent + row * fitted * 1.2));
  const height = baselines[lines.length - 1] + boxes[lines.length - 1].actualBoundingBoxDescent;
  resize(context.canvas, Math.max(1, 2 * half), Math.max(1, Math.ceil(height)));
  setFont(fitted);
  context.fillStyle = color;
  for (const [row, line] of lines.entries()) context.fillText(line, half, baselines[row]);
  return context;
}

/** Turns a canvas into a bitmap, given a test of one pixel's red, green, blue and alpha. */
export function readCells(context: CanvasRenderingContext2D, isInk: (pixel: Uint8ClampedArray) => boolean): Bitmap {
  const { width, height } = context.canvas;
  const { data } = context.getImageData(0, 0, width, height);
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (isInk(data.subarray((y * width + x) * 4)) ? "#" : ".")).join(""),
  );
}
