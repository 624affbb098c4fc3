import type { Camera } from "../camera.ts";
import { newContext, resize } from "../canvas.ts";
import { type Blend, HALO, MIN_RADIUS, type PackedList, type PackedPainter, STRIDE } from "./list.ts";

/** The most pixels written by hand each frame. A larger canvas gets them scaled up. */
const MAX_PIXELS = 1920 * 1080;
const OPAQUE = 0xff << 24;
/** Two channels of a pixel with a gap above each, so that one multiplication scales both. */
const TWO_CHANNELS = 0x00ff00ff;

/** A light's strength out of 256, by its squared distance from the centre in 256ths of the halo's. */
const FALLOFF = Int32Array.from({ length: 256 }, (_, i) => (256 * (1 - i / 256) ** 2) / (1 + (14 * i) / 256));

/** For each opacity, how far into `FALLOFF` a light can be seen. Leaving out the rest halves the work. */
const VISIBLE = Int32Array.from({ length: 257 }, (_, opacity) => FALLOFF.findIndex((it) => it * opacity < 4 * 256));

/** Lays `color` over `under`, covering `share` 256ths of it. `ImageData` is not premultiplied. */
function cover(under: number, color: number, share: number): number {
  if (under === 0) return (color & 0xffffff) | (((share * 255) >> 8) << 24);
  const rest = 256 - share;
  const redBlue = Math.imul(under & TWO_CHANNELS, rest) + Math.imul(color & TWO_CHANNELS, share);
  const greenAlpha = Math.imul((under >> 8) & TWO_CHANNELS, rest) + Math.imul((color >> 8) & TWO_CHANNELS, share);
  return ((redBlue >> 8) & TWO_CHANNELS) | (greenAlpha & ~TWO_CHANNELS);
}

/** Adds `share` 256ths of `color` to `under`; a channel that overflows stays at its brightest. */
function brighten(under: number, color: number, share: number): number {
  const redBlue = (under & TWO_CHANNELS) + ((Math.imul(color & TWO_CHANNELS, share) >> 8) & TWO_CHANNELS);
  const green = Math.min(0xff00, (under & 0xff00) + ((((color & 0xff00) * share) >> 8) & 0xff00));
  return OPAQUE | green | ((redBlue | (((redBlue >> 8) & 0x10001) * 0xff)) & TWO_CHANNELS);
}

/** Draws a packed list by writing pixels, which with no GPU is far faster than Canvas or WebGL. */
export class PixelPainter implements PackedPainter {
  readonly name = "ImageData";
  private readonly context = newContext({ willReadFrequently: true });
  private image = new ImageData(this.context.canvas.width, this.context.canvas.height);
  private pixels = new Int32Array(this.image.data.buffer);
  private width = this.image.width;
  private height = this.image.height;

  paint(list: PackedList, blend: Blend, camera: Camera, onto: CanvasRenderingContext2D): void {
    const shrink = Math.min(1, Math.sqrt(MAX_PIXELS / (onto.canvas.width * onto.canvas.height)));
    this.resize(Math.ceil(onto.canvas.width * shrink), Math.ceil(onto.canvas.height * shrink));
    const density = camera.density * shrink;
    const scale = camera.scale * density;
    // Half a pixel off, so that whole coordinates are the centres of pixels.
    const [originX, originY] = [camera.origin[0] * density - 0.5, camera.origin[1] * density - 0.5];
    const { floats, words } = list;
    const isLight = blend === "light";
    let [top, bottom] = [this.height, 0];
    for (let at = 0; at < list.count * STRIDE; at += STRIDE) {
      const x = originX + floats[at] * scale;
      const y = originY - floats[at + 1] * scale;
      const endX = originX + floats[at + 2] * scale;
      const endY = originY - floats[at + 3] * scale;
      const radius = Math.max(floats[at + 4] * scale, MIN_RADIUS);
      const argb = words[at + 5];
      const color = OPAQUE | ((argb & 0xff) << 16) | (argb & 0xff00) | ((argb >> 16) & 0xff);
      const opacity = (argb >>> 24) + 1;
      if (x !== endX || y !== endY) this.streak(x, y, endX, endY, radius, color, opacity, isLight);
      else if (isLight) this.glow(x, y, radius * HALO, color, opacity);
      else this.disc(x, y, radius, color, opacity);
      top = Math.min(top, Math.min(y, endY) - radius * HALO - 2);
      bottom = Math.max(bottom, Math.max(y, endY) + radius * HALO + 2);
    }
    this.present(Math.max(0, Math.floor(top)), Math.min(this.height, Math.ceil(bottom)), density, onto);
  }

  /** Copies out the rows that were written, and wipes them for the next list. */
  private present(top: number, bottom: number, density: number, onto: CanvasRenderingContext2D): void {
    const [width, rows] = [this.width, bottom - top];
    if (rows <= 0) return;
    this.context.putImageData(this.image, 0, 0, 0, top, width, rows);
    onto.drawImage(this.context.canvas, 0, top, width, rows, 0, top / density, width / density, rows / density);
    this.pixels.fill(0, top * width, bottom * width);
  }

  private resize(width: number, height: number): void {
    if (!resize(this.context.canvas, width, height)) return;
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.width = width;
    this.height = height;
  }

  private disc(x: number, y: number, radius: number, color: number, opacity: number): void {
    const { pixels, width } = this;
    const reach = radius + 0.5;
    // Across the one-pixel rim, cover falls almost linearly with the squared distance, which saves a root.
    const slope = opacity / (2 * radius);
    const left = Math.max(0, Math.ceil(x - reach)) | 0;
    const right = Math.min(width - 1, Math.floor(x + reach)) | 0;
    const last = Math.min(this.height - 1, Math.floor(y + reach)) | 0;
    for (let row = Math.max(0, Math.ceil(y - reach)) | 0; row <= last; row++) {
      const spare = reach * reach - (row - y) * (row - y);
      for (let column = left, at = row * width + left; column <= right; column++, at++) {
        const share = Math.min(((spare - (column - x) * (column - x)) * slope) | 0, opacity);
        if (share === 256) pixels[at] = color;
        else if (share > 0) pixels[at] = cover(pixels[at], color, share);
      }
    }
  }

  private glow(x: number, y: number, halo: number, color: number, opacity: number): void {
    const { pixels, width } = this;
    const perSquare = 256 / (halo * halo);
    const squared = VISIBLE[opacity] / perSquare;
    const last = Math.min(this.height - 1, Math.floor(y + Math.sqrt(squared))) | 0;
    for (let row = Math.max(0, Math.ceil(y - Math.sqrt(squared))) | 0; row <= last; row++) {
      const rise = (row - y) * (row - y);
      const half = Math.sqrt(Math.max(0, squared - rise));
      const right = Math.min(width - 1, Math.floor(x + half)) | 0;
      for (let column = Math.max(0, Math.ceil(x - half)) | 0; column <= right; column++) {
        const strength = FALLOFF[((rise + (column - x) * (column - x)) * perSquare) & 255];
        const at = row * width + column;
        pixels[at] = brighten(pixels[at], color, (strength * opacity) >> 8);
      }
    }
  }

  /** Walks the line's longer axis, filling a short span across the other at each step. */
  private streak(
    x: number,
    y: number,
    endX: number,
    endY: number,
    radius: number,
    color: number,
    opacity: number,
    isLight: boolean,
  ): void {
    const { pixels, width, height } = this;
    const steep = Math.abs(endY - y) > Math.abs(endX - x);
    const [from, to, side] = [steep ? y : x, steep ? endY : endX, steep ? x : y];
    const slope = ((steep ? endX : endY) - side) / (to - from);
    const stretch = Math.sqrt(1 + slope * slope);
    const reach = (radius + 0.5) * stretch;
    const [stepStride, spanStride, spanLimit] = [steep ? width : 1, steep ? 1 : width, steep ? width : height];
    const end = Math.min(steep ? height : width, Math.max(from, to));
    for (let step = Math.max(0, Math.ceil(Math.min(from, to))) | 0; step < end; step++) {
      const middle = side + (step - from) * slope;
      const last = Math.min(spanLimit - 1, Math.floor(middle + reach)) | 0;
      for (let span = Math.max(0, Math.ceil(middle - reach)) | 0; span <= last; span++) {
        const share = (Math.min(1, (reach - Math.abs(span - middle)) / stretch) * opacity) | 0;
        const at = step * stepStride + span * spanStride;
        pixels[at] = isLight ? brighten(pixels[at], color, share) : cover(pixels[at], color, share);
      }
    }
  }
}
