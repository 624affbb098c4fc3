import type { PlayerId, PropId, SceneProp } from "../generated/protocol.ts";
import { type Box, type Point, TAU } from "../geometry.ts";
import type { InterpolatedFrame } from "../motion/interpolated-frame.ts";
import type { Batch } from "./batch/batch.ts";
import type { Camera } from "./camera.ts";

/** What a painter draws with. */
export interface Painting {
  /** Set to metres with y up, with round line ends. It is restored whenever the type of prop changes. */
  context: CanvasRenderingContext2D;
  /** Solid discs and streaks, for when there are thousands. They are drawn at the end of the layer. */
  discs: Batch;
  /** The same, but glowing and added to what is under them: sparks and flames. */
  lights: Batch;
  /** The interpolated room: its tick, bodies, props and point sets. */
  frame: InterpolatedFrame;
  scene: SceneProp;
  camera: Camera;
  /** One CSS pixel, in metres. */
  pixel: number;
  me: PlayerId | undefined;
  /** Whether the viewer has asked for reduced motion: no flashing, and fewer particles. */
  reducedMotion: boolean;
  /** Where the enlarged labels of this frame are so far. */
  labels: Box[];
}

/** The order of painting. The bodies come between `behind` and `front`; `overlay` is for text and cursors. */
export type Layer = "behind" | "front" | "overlay";

/** Draws one type of prop, in any of the layers. It keeps no state: the frame at a tick is the same everywhere. */
export type Painter<Prop> = {
  [Name in Layer]?: (prop: Prop, painting: Painting, id: PropId) => void;
} & {
  /** It never looks at the tick, so a room that holds only such props is not painted again until something moves. */
  isStatic?: true;
};

/** Strokes a line through points. */
export function line({ context }: Painting, points: readonly Point[], color: string, width: number): void {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

export function dot({ context }: Painting, at: Point, radius: number, color: string): void {
  context.beginPath();
  context.arc(...at, radius, 0, TAU);
  context.fillStyle = color;
  context.fill();
}

export function ring({ context }: Painting, at: Point, radius: number, color: string, width: number): void {
  context.beginPath();
  context.arc(...at, radius, 0, TAU);
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

/** Adds an arrow to the current path. */
export function traceArrow({ context, pixel }: Painting, from: Point, to: Point): void {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const head = Math.min(0.4, (7 * pixel) / Math.hypot(dx, dy));
  context.moveTo(...from);
  context.lineTo(...to);
  context.moveTo(to[0] - (dx + dy * 0.55) * head, to[1] - (dy - dx * 0.55) * head);
  context.lineTo(...to);
  context.lineTo(to[0] - (dx - dy * 0.55) * head, to[1] - (dy + dx * 0.55) * head);
}
