import type { Client } from "../client/client.ts";
import type { BodyId } from "../generated/protocol.ts";
import type { Point } from "../geometry.ts";
import type { InterpolatedFrame } from "../motion/interpolated-frame.ts";
import type { Prediction } from "../motion/prediction.ts";
import type { Follower } from "../paint/follower.ts";
import type { Renderer } from "../paint/renderer.ts";
import type { Outbox } from "./outbox.ts";
import type { Steering } from "./steering.ts";
import type { Tool } from "./tools/tool.ts";

/** The parts of a room's view that input reads and drives. */
export interface InputTarget {
  readonly client: Client;
  readonly canvas: HTMLCanvasElement;
  readonly renderer: Renderer;
  readonly prediction: Prediction;
  readonly follower: Follower;
  readonly outbox: Outbox;
  readonly steering: Steering;
  readonly tool: Tool;
  readonly drawnFrame?: InterpolatedFrame;
  onSelect?(id: BodyId): void;
  /** Converts a point in client pixels to the canvas's CSS pixels. */
  onCanvas(point: { clientX: number; clientY: number }): Point;
}
