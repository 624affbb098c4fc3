import { clamp, type Point } from "../geometry.ts";

const MAX_ZOOM = 24;

/** CSS pixels at the edges of the canvas that the room keeps clear of, such as those under a toolbar. */
export interface Insets {
  top: number;
  bottom: number;
  sides: number;
}

/** Maps the world to the canvas. It shows the whole room until someone zooms in. */
export class Camera {
  /** The canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** Device pixels per CSS pixel. */
  pixelRatio = 1;
  insets: Insets = { top: 0, bottom: 0, sides: 0 };
  worldSize: Point = [32, 18];
  zoom = 1;
  /** CSS pixels per metre. */
  scale = 1;
  /** Where the world's origin is on the canvas. */
  origin: Point = [0, 0];

  toCanvas([x, y]: Point): Point {
    return [this.origin[0] + x * this.scale, this.origin[1] - y * this.scale];
  }

  toWorld([x, y]: Point): Point {
    return [(x - this.origin[0]) / this.scale, (this.origin[1] - y) / this.scale];
  }

  /** Zooms by `factor`, and brings what was at `from` on the canvas to `to`. */
  move(from: Point, to: Point, factor: number): void {
    const [x, y] = this.toWorld(from);
    const zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.scale *= zoom / this.zoom;
    this.zoom = zoom;
    this.origin = [to[0] - x * this.scale, to[1] + y * this.scale];
    this.fit(this.worldSize);
  }

  /** The zoom at which the room would cover the canvas from top to bottom. It is large on an upright phone. */
  get zoomToFill(): number {
    return (this.zoom * (this.height - this.insets.top - this.insets.bottom)) / (this.worldSize[1] * this.scale);
  }

  /** Keeps the room on the canvas: centred along a side where it fits, and covering the canvas where it does not. */
  fit(worldSize: Point): void {
    if (worldSize[0] !== this.worldSize[0] || worldSize[1] !== this.worldSize[1]) this.zoom = 1;
    this.worldSize = worldSize;
    const { top, bottom, sides } = this.insets;
    const [width, height] = [Math.max(1, this.width - 2 * sides), Math.max(1, this.height - top - bottom)];
    this.scale = this.zoom * Math.min(width / worldSize[0], height / worldSize[1]);
    const place = (offset: number, spare: number) => (spare >= 0 ? spare / 2 : clamp(offset, spare, 0));
    const tall = worldSize[1] * this.scale;
    this.origin = [
      sides + place(this.origin[0] - sides, width - worldSize[0] * this.scale),
      top + tall + place(this.origin[1] - tall - top, height - tall),
    ];
  }

  /** Makes a context draw in metres, with y up. */
  inMetres(context: CanvasTransform): void {
    const { pixelRatio, scale, origin } = this;
    context.setTransform(pixelRatio * scale, 0, 0, -pixelRatio * scale, pixelRatio * origin[0], pixelRatio * origin[1]);
  }

  /** Makes a context draw in CSS pixels, with y down. */
  inPixels(context: CanvasTransform): void {
    context.setTransform(this.pixelRatio, 0, 0, this.pixelRatio, 0, 0);
  }
}
