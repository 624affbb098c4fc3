import type { Camera } from "../camera.ts";
import type { Rgb } from "../color.ts";

/** 32-bit words per mark: x, y, end x, end y, radius, and a colour with its opacity in the top byte. */
export const STRIDE = 6;
/** A light's halo reaches this many times its radius. */
export const HALO = 3;
/** Pixels. Anything thinner is drawn this wide, or it would flicker as it crossed the pixel grid. */
export const MIN_RADIUS = 0.7;

/** Discs and streaks in metres, packed for drawing by the ten thousand. */
export class Batch {
  count = 0;
  floats = new Float32Array(1024 * STRIDE);
  words = new Int32Array(this.floats.buffer);

  disc(x: number, y: number, radius: number, color: Rgb, opacity = 1): void {
    this.streak(x, y, x, y, radius, color, opacity);
  }

  /** A line with flat ends, so that the pieces of a trail join without beads. */
  streak(x: number, y: number, endX: number, endY: number, radius: number, color: Rgb, opacity = 1): void {
    if (opacity < 1 / 255) return;
    const at = this.count++ * STRIDE;
    if (at === this.floats.length) this.grow();
    const floats = this.floats;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = endX;
    floats[at + 3] = endY;
    floats[at + 4] = radius;
    this.words[at + 5] = ((Math.min(opacity, 1) * 255) << 24) | color;
  }

  private grow(): void {
    const words = new Int32Array(this.words.length * 2);
    words.set(this.words);
    this.words = words;
    this.floats = new Float32Array(words.buffer);
  }
}

/** Solid marks cover what is under them. Lights have a halo, and add to what is under them. */
export type Blend = "solid" | "light";

export interface BatchRenderer {
  readonly name: string;
  /** Draws the list onto a context that is set to CSS pixels. */
  paint(batch: Batch, blend: Blend, camera: Camera, onto: CanvasRenderingContext2D): void;
  dispose?(): void;
}
