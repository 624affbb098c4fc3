// Marks written pixel by pixel. Whole coordinates are the centres of pixels, and opacities count up to 256.

export const OPAQUE = 0xff << 24;
/** Two channels of a pixel with a gap above each, so that one multiplication scales both. */
const TWO_CHANNELS = 0x00ff00ff;

/** A light's strength out of 256, by its squared distance from the centre in 256ths of the halo's. */
const FALLOFF = Int32Array.from({ length: 256 }, (_, i) => (256 * (1 - i / 256) ** 2) / (1 + (14 * i) / 256));

/** For each opacity, how far into `FALLOFF` a light can be seen. Leaving out the rest halves the work. */
const VISIBLE = new Int32Array(257);
for (let opacity = 1, reach = 0; opacity <= 256; opacity++) {
  while (FALLOFF[reach] * opacity >= 4 * 256) reach++;
  VISIBLE[opacity] = reach;
}

/** Pixels. A wider disc, such as a puff of smoke, is worth splitting into its rim and its inside. */
export const WIDE_RADIUS = 6;

/** Lays `color` over `under`, covering `fraction` 256ths of it. `ImageData` is not premultiplied. */
function cover(under: number, color: number, fraction: number): number {
  if (under === 0) return (color & 0xffffff) | (((fraction * 255) >> 8) << 24);
  const rest = 256 - fraction;
  const redBlue = Math.imul(under & TWO_CHANNELS, rest) + Math.imul(color & TWO_CHANNELS, fraction);
  const greenAlpha = Math.imul((under >> 8) & TWO_CHANNELS, rest) + Math.imul((color >> 8) & TWO_CHANNELS, fraction);
  return ((redBlue >> 8) & TWO_CHANNELS) | (greenAlpha & ~TWO_CHANNELS);
}

/** Adds `fraction` 256ths of `color` to `under`; a channel that overflows stays at its brightest. */
function brighten(under: number, color: number, fraction: number): number {
  const redBlue = (under & TWO_CHANNELS) + ((Math.imul(color & TWO_CHANNELS, fraction) >> 8) & TWO_CHANNELS);
  const green = Math.min(0xff00, (under & 0xff00) + ((((color & 0xff00) * fraction) >> 8) & 0xff00));
  return OPAQUE | green | ((redBlue | (((redBlue >> 8) & 0x10001) * 0xff)) & TWO_CHANNELS);
}

export class Raster {
  readonly image: ImageData;
  readonly pixels: Int32Array;
  readonly width: number;
  readonly height: number;

  constructor(width: number, height: number) {
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.width = width;
    this.height = height;
  }

  disc(x: number, y: number, radius: number, color: number, opacity: number): void {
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
        const fraction = Math.min(((spare - (column - x) * (column - x)) * slope) | 0, opacity);
        if (fraction === 256) pixels[at] = color;
        else if (fraction > 0) pixels[at] = cover(pixels[at], color, fraction);
      }
    }
  }

  /** The same result as `disc`, with the sums for the inside done once and not for each pixel. */
  wideDisc(x: number, y: number, radius: number, color: number, opacity: number): void {
    const { pixels, width } = this;
    const slope = opacity / (2 * radius);
    const rest = 256 - opacity;
    const redBlue = Math.imul(color & TWO_CHANNELS, opacity);
    const greenAlpha = Math.imul((color >> 8) & TWO_CHANNELS, opacity);
    const last = Math.min(this.height - 1, Math.floor(y + radius + 0.5)) | 0;
    for (let row = Math.max(0, Math.ceil(y - radius - 0.5)) | 0; row <= last; row++) {
      const spare = Math.max(0, (radius + 0.5) ** 2 - (row - y) ** 2);
      const [outer, inner] = [Math.sqrt(spare), Math.sqrt(Math.max(0, spare - 2 * radius))];
      const right = Math.min(width - 1, Math.floor(x + outer)) | 0;
      const insideEnd = (row * width + Math.min(right, Math.floor(x + inner))) | 0;
      for (let column = Math.max(0, Math.ceil(x - outer)) | 0; column <= right; column++) {
        let at = row * width + column;
        const fraction = ((spare - (column - x) ** 2) * slope) | 0;
        if (fraction < opacity || at >= insideEnd) {
          if (fraction > 0) pixels[at] = cover(pixels[at], color, Math.min(fraction, opacity));
          continue;
        }
        column += insideEnd - at;
        for (; at <= insideEnd; at++) {
          const under = pixels[at] || color & 0xffffff;
          pixels[at] =
            (((Math.imul(under & TWO_CHANNELS, rest) + redBlue) >> 8) & TWO_CHANNELS) |
            ((Math.imul((under >> 8) & TWO_CHANNELS, rest) + greenAlpha) & ~TWO_CHANNELS);
        }
      }
    }
  }

  /** A short, thick line with square ends: a box. */
  bar(x: number, y: number, endX: number, endY: number, radius: number, color: number, opacity: number): void {
    const { pixels, width } = this;
    const [middleX, middleY] = [(x + endX) / 2, (y + endY) / 2];
    const length = Math.sqrt((endX - x) ** 2 + (endY - y) ** 2);
    const [cos, sin] = [(endX - x) / length, (endY - y) / length];
    const [long, wide] = [length / 2 + 0.5, radius + 0.5];
    const reachX = Math.abs(cos) * long + Math.abs(sin) * wide;
    const reachY = Math.abs(sin) * long + Math.abs(cos) * wide;
    const right = Math.min(width - 1, Math.floor(middleX + reachX)) | 0;
    const last = Math.min(this.height - 1, Math.floor(middleY + reachY)) | 0;
    for (let row = Math.max(0, Math.ceil(middleY - reachY)) | 0; row <= last; row++) {
      for (let column = Math.max(0, Math.ceil(middleX - reachX)) | 0; column <= right; column++) {
        const along = long - Math.abs((column - middleX) * cos + (row - middleY) * sin);
        const across = wide - Math.abs((row - middleY) * cos - (column - middleX) * sin);
        const fraction = (Math.min(1, along, across) * opacity) | 0;
        if (fraction > 0) pixels[row * width + column] = cover(pixels[row * width + column], color, fraction);
      }
    }
  }

  glow(x: number, y: number, halo: number, color: number, opacity: number): void {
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

  /** Lights are added up on black. This gives each pixel in some rows only as much opacity as its brightness needs. */
  turnBlackClear(top: number, bottom: number): void {
    const { pixels, width } = this;
    const { data } = this.image;
    for (let at = top * width; at < bottom * width; at++) {
      if (pixels[at] === 0) continue;
      const brightest = Math.max(data[4 * at], data[4 * at + 1], data[4 * at + 2]);
      for (let channel = 4 * at; channel < 4 * at + 3; channel++) data[channel] *= 255 / brightest;
      data[4 * at + 3] = brightest;
    }
  }

  /** Walks the line's longer axis, filling a short span across the other at each step. */
  streak(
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
        const fraction = (Math.min(1, (reach - Math.abs(span - middle)) / stretch) * opacity) | 0;
        const at = step * stepStride + span * spanStride;
        pixels[at] = isLight ? brighten(pixels[at], color, fraction) : cover(pixels[at], color, fraction);
      }
    }
  }
}
