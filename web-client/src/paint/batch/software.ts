import type { Camera } from "../camera.ts";
import { newContext, resize } from "../canvas.ts";
import { type Batch, type BatchRenderer, type Blend, HALO, MIN_RADIUS, STRIDE } from "./batch.ts";
import { OPAQUE, Raster, WIDE_RADIUS } from "./raster.ts";

/** The most pixels written by hand each frame. A larger canvas gets them scaled up. */
const MAX_PIXELS = 1920 * 1080;
/** In radii. The ends of a longer line are too small a part of it for their shape to show. */
const MAX_BAR_LENGTH = 12;

/** Draws a batch by writing pixels, which with no GPU is far faster than Canvas or WebGL. */
export class SoftwareRenderer implements BatchRenderer {
  readonly name = "ImageData";
  private readonly context = newContext({ willReadFrequently: true });
  private raster = new Raster(1, 1);

  paint(batch: Batch, blend: Blend, camera: Camera, onto: CanvasRenderingContext2D): void {
    const shrink = Math.min(1, Math.sqrt(MAX_PIXELS / (onto.canvas.width * onto.canvas.height)));
    const raster = this.rasterOf(Math.ceil(onto.canvas.width * shrink), Math.ceil(onto.canvas.height * shrink));
    const pixelRatio = camera.pixelRatio * shrink;
    const scale = camera.scale * pixelRatio;
    // Half a pixel off, so that whole coordinates are the centres of pixels.
    const [originX, originY] = [camera.origin[0] * pixelRatio - 0.5, camera.origin[1] * pixelRatio - 0.5];
    const { floats, words } = batch;
    const isLight = blend === "light";
    let [left, top, right, bottom] = [raster.width, raster.height, 0, 0];
    for (let at = 0; at < batch.count * STRIDE; at += STRIDE) {
      const x = originX + floats[at] * scale;
      const y = originY - floats[at + 1] * scale;
      const endX = originX + floats[at + 2] * scale;
      const endY = originY - floats[at + 3] * scale;
      const radius = Math.max(floats[at + 4] * scale, MIN_RADIUS);
      const argb = words[at + 5];
      const color = OPAQUE | ((argb & 0xff) << 16) | (argb & 0xff00) | ((argb >> 16) & 0xff);
      const opacity = (argb >>> 24) + 1;
      const run = Math.abs(endX - x) + Math.abs(endY - y);
      if (run === 0 && isLight) raster.glow(x, y, radius * HALO, color, opacity);
      else if (run === 0 && radius > WIDE_RADIUS) raster.wideDisc(x, y, radius, color, opacity);
      else if (run === 0) raster.disc(x, y, radius, color, opacity);
      else if (!isLight && run < radius * MAX_BAR_LENGTH) raster.bar(x, y, endX, endY, radius, color, opacity);
      else raster.streak(x, y, endX, endY, radius, color, opacity, isLight);
      const reach = run + (isLight ? radius * HALO : radius * 1.5) + 2;
      left = Math.min(left, x - reach);
      top = Math.min(top, y - reach);
      right = Math.max(right, x + reach);
      bottom = Math.max(bottom, y + reach);
    }
    [left, top] = [Math.max(0, Math.floor(left)), Math.max(0, Math.floor(top))];
    const width = Math.min(raster.width, Math.ceil(right)) - left;
    const height = Math.min(raster.height, Math.ceil(bottom)) - top;
    if (width <= 0 || height <= 0) return;
    if (isLight && onto.getContextAttributes().alpha) raster.turnBlackClear(top, top + height);
    // Only the part that was written is copied out, and wiped for the next list.
    this.context.putImageData(raster.image, 0, 0, left, top, width, height);
    onto.scale(1 / pixelRatio, 1 / pixelRatio);
    onto.drawImage(this.context.canvas, left, top, width, height, left, top, width, height);
    raster.pixels.fill(0, top * raster.width, (top + height) * raster.width);
  }

  private rasterOf(width: number, height: number): Raster {
    resize(this.context.canvas, width, height);
    if (this.raster.width !== width || this.raster.height !== height) this.raster = new Raster(width, height);
    return this.raster;
  }
}
