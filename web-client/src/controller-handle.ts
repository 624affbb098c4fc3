import type { ClientOptions } from "./client/client.ts";
import { clamp, type Point } from "./geometry.ts";
import { Steering } from "./input/steering.ts";
import { RoomHandle } from "./room-handle.ts";

/** The handle of a room that is played but not watched: it takes no snapshots, and a pad stands for the sky. */
export class ControllerHandle extends RoomHandle {
  readonly steering = new Steering(this.client, window);
  pad: HTMLElement | null = null;

  constructor(url: string | URL, options: ClientOptions) {
    super(url, { ...options, stream: "none" });
  }

  get size(): Point {
    return this.client.room?.size ?? [1, 1];
  }

  bodies(): [] {
    return [];
  }

  toScreen([x, y]: Point): Point {
    const { left, bottom, width, height } = this.pad?.getBoundingClientRect() ?? new DOMRect();
    return [left + (x / this.size[0]) * width, bottom - (y / this.size[1]) * height];
  }

  /** The point in the sky that a point in client pixels stands for, kept clear of the edges. */
  toSky([x, y]: Point): Point {
    const { left, bottom, width, height } = this.pad?.getBoundingClientRect() ?? new DOMRect();
    return [
      clamp((x - left) / width, 0.06, 0.94) * this.size[0],
      clamp((bottom - y) / height, 0.15, 0.9) * this.size[1],
    ];
  }
}
