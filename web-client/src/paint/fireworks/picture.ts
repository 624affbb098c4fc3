import { MAX_PICTURE_SIDE } from "../../generated/constants.ts";
import type { Picture } from "../../generated/protocol.ts";
import { newContext, resize } from "../canvas.ts";
import type { Rgb } from "../color.ts";

/** An image is first shrunk to this many pixels a side, to find the part of it that is not background. */
const SURVEY_SIDE = 256;
/** The most by which a channel, out of 255, may differ from the background's and still be background. */
const BACKGROUND_TOLERANCE = 40;
/** A colour with no channel above this is lost against the night. */
const DARK = 90;

/** Each star of a picture, with its place in cells from the picture's centre, y up. */
export function starsIn(rows: Picture): { x: number; y: number; color: Rgb }[] {
  return rows.flatMap((row, down) =>
    Array.from({ length: row.length / 3 }, (_, across) => ({
      x: across + 0.5 - row.length / 6,
      y: rows.length / 2 - down - 0.5,
      color: Number.parseInt(row.slice(3 * across, 3 * across + 3).replace(/./g, "$&$&"), 16),
    })).filter(({ color }) => color > 0),
  );
}

/** Reduces an image to a grid of stars. It has no rows if the image is blank. */
export function reduceToStars(image: HTMLImageElement): Picture {
  const survey = blank(image.width, image.height, SURVEY_SIDE);
  survey.drawImage(image, 0, 0, survey.canvas.width, survey.canvas.height);
  const subject = removeBackground(survey);
  if (!subject) return [];
  const grid = blank(subject[2], subject[3], MAX_PICTURE_SIDE);
  grid.drawImage(survey.canvas, ...subject, 0, 0, grid.canvas.width, grid.canvas.height);
  const { data, width, height } = pixelsOf(grid);
  const star = (at: number) =>
    [0, 1, 2].map((channel) => Math.round((data[at + channel] * data[at + 3]) / 255 / 17).toString(16)).join("");
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => star(4 * (y * width + x))).join(""),
  );
}

type Area = [left: number, top: number, width: number, height: number];

const pixelsOf = (context: CanvasRenderingContext2D) =>
  context.getImageData(0, 0, context.canvas.width, context.canvas.height);

/** A canvas of these proportions, whose longer side is `side`. */
function blank(across: number, down: number, side: number): CanvasRenderingContext2D {
  const scale = side / Math.max(across, down);
  const [width, height] = [across, down].map((length) => Math.max(1, Math.round(length * scale)));
  const context = newContext({ willReadFrequently: true });
  resize(context.canvas, width, height);
  context.imageSmoothingQuality = "high";
  return context;
}

/** Clears a logo's white paper, and turns ink that is nearly all dark to white. Returns the area of what is left. */
function removeBackground(context: CanvasRenderingContext2D): Area | undefined {
  const pixels = pixelsOf(context);
  const { data, width, height } = pixels;
  const isPaper = (pixel: number) =>
    data.subarray(4 * pixel, 4 * pixel + 4).every((v) => v > 255 - BACKGROUND_TOLERANCE);
  const isOnPaper = [0, width - 1, width * (height - 1), width * height - 1].every(isPaper);
  const ink: number[] = [];
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel + 3] < 64 || (isOnPaper && isPaper(pixel))) data[4 * pixel + 3] = 0;
    else ink.push(pixel);
  }
  if (ink.length === 0) return undefined;
  // A photo fills its frame, and its shadows stay dark.
  const dark = ink.filter((pixel) => data.subarray(4 * pixel, 4 * pixel + 3).every((value) => value < DARK));
  const isDarkLogo = ink.length < 0.9 * width * height && dark.length > 0.25 * ink.length;
  if (isDarkLogo) for (const pixel of dark) data.fill(255, 4 * pixel, 4 * pixel + 3);
  context.putImageData(pixels, 0, 0);
  const left = ink.reduce((least, pixel) => Math.min(least, pixel % width), width);
  const right = ink.reduce((most, pixel) => Math.max(most, pixel % width), 0);
  const [top, bottom] = [ink[0], ink[ink.length - 1]].map((pixel) => Math.floor(pixel / width));
  return [left, top, right + 1 - left, bottom + 1 - top];
}
