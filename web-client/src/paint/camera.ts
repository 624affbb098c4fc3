import { add, type Box, clamp, type Point, subtract } from "../geometry.ts";

const MAX_ZOOM = 24;
/** CSS pixels. A canvas up to this wide is a phone's. */
const PHONE_WIDTH = 600;

/**
 * How the zoom is chosen. `whole` shows all of the room, and `fill` makes it as tall as the viewport. `auto` fills an
 * upright phone, and is whole anywhere else. `manual` keeps the zoom that the player chose.
 */
export type Framing = "auto" | "whole" | "fill" | "manual";

/** Maps the world to the canvas. */
export class Camera {
  /** The canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** Device pixels per CSS pixel. */
  pixelRatio = 1;
  /** CSS pixels at the edges of the canvas that the room keeps clear of, such as those under a toolbar. */
  insets: Box = { left: 0, top: 0, right: 0, bottom: 0 };
  /** Controls that lie over the room, which text keeps clear of. */
  obstacles: Box[] = [];
  /** The framing in which each room starts. */
  firstFraming: Framing = "whole";
  /** False once the player has moved the view by hand. */
  isFollowing = true;
  worldSize: Point = [32, 18];
  /** The point in the world that is in the middle of the viewport. */
  centre: Point = [16, 9];
  /** 1 shows the whole room. */
  zoom = 1;
  /** CSS pixels per metre. */
  scale = 1;
  /** Where the world's origin is on the canvas. */
  origin: Point = [0, 0];
  private framing?: Framing;

  /** The part of the canvas within the insets. */
  get viewport(): Box {
    const { left, top, right, bottom } = this.insets;
    return {
      left,
      top,
      right: Math.max(left + 1, this.width - right),
      bottom: Math.max(top + 1, this.height - bottom),
    };
  }

  /** The width and height of the viewport, in metres. */
  get span(): Point {
    const { left, top, right, bottom } = this.viewport;
    return [(right - left) / this.scale, (bottom - top) / this.scale];
  }

  /** Whether the whole room would take less than half of the canvas's height. */
  get isRoomAStrip(): boolean {
    return (this.width * this.worldSize[1]) / this.worldSize[0] < this.height / 2;
  }

  toCanvas([x, y]: Point): Point {
    return [this.origin[0] + x * this.scale, this.origin[1] - y * this.scale];
  }

  toWorld([x, y]: Point): Point {
    return [(x - this.origin[0]) / this.scale, (this.origin[1] - y) / this.scale];
  }

  /** The player's own move: zooms by `factor`, and brings what was at `from` on the canvas to `to`. */
  move(from: Point, to: Point, factor: number): void {
    const anchor = this.toWorld(from);
    if (factor !== 1) this.framing = "manual";
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.isFollowing = this.zoom === 1;
    this.fit(this.worldSize);
    this.lookAt(add(this.centre, subtract(anchor, this.toWorld(to))));
  }

  setFraming(framing: Framing): void {
    this.framing = framing;
    this.isFollowing = true;
    this.fit(this.worldSize);
  }

  /** Applies the framing to a room of this size. A new size starts again from the first framing. */
  fit(worldSize: Point): void {
    if (worldSize[0] !== this.worldSize[0] || worldSize[1] !== this.worldSize[1]) {
      this.framing = undefined;
      this.isFollowing = true;
      this.centre = [worldSize[0] / 2, worldSize[1] / 2];
    }
    this.worldSize = worldSize;
    const { left, top, right, bottom } = this.viewport;
    const fillScale = (bottom - top) / worldSize[1];
    const wholeScale = Math.min((right - left) / worldSize[0], fillScale);
    const framing = this.framing ?? this.firstFraming;
    const fills = framing === "fill" || (framing === "auto" && this.width <= PHONE_WIDTH && this.isRoomAStrip);
    if (framing !== "manual") this.zoom = fills ? Math.min(MAX_ZOOM, fillScale / wholeScale) : 1;
    this.scale = this.zoom * wholeScale;
    this.lookAt(this.centre);
  }

  /** Centres the view as near to a point as it can. The room is centred along a side where it fits. */
  lookAt(point: Point): void {
    const { span, viewport, worldSize, scale } = this;
    const [x, y] = [0, 1].map((axis) => {
      const half = Math.min(span[axis], worldSize[axis]) / 2;
      return clamp(point[axis], half, worldSize[axis] - half);
    });
    this.centre = [x, y];
    this.origin = [(viewport.left + viewport.right) / 2 - x * scale, (viewport.top + viewport.bottom) / 2 + y * scale];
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
