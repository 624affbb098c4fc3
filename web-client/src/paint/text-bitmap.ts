import { FONT_FAMILY, newContext, resize } from "./canvas.ts";
import { isolated } from "./text.ts";

/** Rows of cells, top row first, as a scene file has them: "#" where there is ink and "." elsewhere. */
export type Bitmap = string[];

/** Sets a line of text in any script with the browser's own fonts, `size` cells high or as fits in `maxWidth`. */
export function textBitmap(words: string, size: number, maxWidth: number): Bitmap {
  const context = newContext({ willReadFrequently: true });
  const text = isolated(words);
  const fontOf = (height: number) => `700 ${height}px ${FONT_FAMILY}`;
  context.font = fontOf(size);
  const font = fontOf(size * Math.min(1, (maxWidth - 4) / (context.measureText(text).width || 1)));
  context.font = font;
  const box = context.measureText(text);
  const [left, top] = [Math.ceil(box.actualBoundingBoxLeft), Math.ceil(box.actualBoundingBoxAscent)];
  const [width, height] = [left + box.actualBoundingBoxRight, top + box.actualBoundingBoxDescent];
  resize(context.canvas, Math.max(1, Math.ceil(width)), Math.max(1, Math.ceil(height)));
  context.font = font;
  context.fillText(text, left, top);
  return readCells(context, (pixel) => pixel[3] > 110);
}

/** Turns a canvas into a bitmap, given a test of one pixel's red, green, blue and alpha. */
export function readCells(context: CanvasRenderingContext2D, isInk: (pixel: Uint8ClampedArray) => boolean): Bitmap {
  const { width, height } = context.canvas;
  const { data } = context.getImageData(0, 0, width, height);
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (isInk(data.subarray((y * width + x) * 4)) ? "#" : ".")).join(""),
  );
}
