import { Client, type ClientOptions } from "./client/client.ts";
import { Signal } from "./client/signal.ts";
import { sleepWhileHidden } from "./client/visibility.ts";
import type { BodyId, Command } from "./generated/protocol.ts";
import { add, type Point, subtract } from "./geometry.ts";
import { Controls } from "./input/controls.ts";
import { listenToKeyCursor } from "./input/key-cursor.ts";
import { Outbox } from "./input/outbox.ts";
import { Pointers } from "./input/pointers.ts";
import { handTool } from "./input/tools/hand.ts";
import type { Tool } from "./input/tools/tool.ts";
import { Lead } from "./motion/lead.ts";
import type { Picture } from "./motion/picture.ts";
import { Timeline } from "./motion/timeline.ts";
import { Trails } from "./motion/trails.ts";
import { Renderer } from "./paint/renderer.ts";

export interface RoomOptions extends ClientOptions {
  /** Takes no input, so the page scrolls over the room as over a picture. */
  watch?: boolean;
  /** The room is the whole page: it steers wherever the focus is, and the wheel zooms it. */
  fillsPage?: boolean;
}

/** What every page offers to scripts as `window.ballroom`. */
export interface RoomHandle {
  readonly client: Client;
  /** The bodies as they were last drawn. */
  bodies(): { id: BodyId; position: Point; angle: number }[];
  /** Where a point in the world is, in client pixels. */
  toScreen(point: Point): Point;
  send(command: Command): void;
}

/** A live room on a canvas, which the caller puts in a page and sizes with CSS. Any number can share a page. */
export class Room implements RoomHandle {
  readonly client: Client;
  readonly renderer = new Renderer();
  readonly canvas = this.renderer.canvas;
  readonly timeline = new Timeline();
  readonly trails = new Trails();
  readonly lead = new Lead();
  readonly outbox: Outbox;
  readonly controls: Controls;
  /** What a press does. */
  tool: Tool = handTool;
  /** While this is set, it is told of each body that is pressed, and the hand's taps do nothing else. */
  onSelect?: (id: BodyId) => void;
  /** The picture last drawn. */
  picture?: Picture;
  readonly drawn = new Signal<Picture>();
  private readonly closing = new AbortController();

  constructor(url: string | URL, options: RoomOptions = {}) {
    const { signal } = this.closing;
    const client = new Client(url, options);
    this.client = client;
    this.outbox = new Outbox(client);
    this.controls = new Controls(client);
    client.frames.listen((frame) => {
      this.timeline.add(frame, performance.now());
      this.trails.add(frame);
      for (const [player, seq] of frame.applied) if (player === client.welcome?.player) this.lead.applied(seq);
    });
    client.changed.listen(() => {
      if (client.room) this.timeline.clock.setSpeed(client.room.paused ? 0 : client.room.speed, performance.now());
    });
    sleepWhileHidden(client, document, signal);
    if (!options.watch) {
      new Pointers(this).listen(options.fillsPage ?? false, signal);
      listenToKeyCursor(this, signal);
      this.controls.listen(options.fillsPage ? document : this.canvas, signal);
    }
    const animate = (now: number) => {
      if (signal.aborted) return;
      requestAnimationFrame(animate);
      this.draw(now);
    };
    requestAnimationFrame(animate);
  }

  bodies(): ReturnType<RoomHandle["bodies"]> {
    const { ids = [], x = [], y = [], angle = [] } = this.picture ?? {};
    return Array.from(ids, (id, i) => ({ id, position: [x[i], y[i]], angle: angle[i] }));
  }

  toScreen(point: Point): Point {
    return add(this.corner(), this.renderer.camera.toCanvas(point));
  }

  /** Where a point in client pixels is on the canvas. */
  onCanvas({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    return subtract([clientX, clientY], this.corner());
  }

  send(command: Command): void {
    this.outbox.send(command);
  }

  /** Leaves the room, stops drawing, and takes the canvas out of the page. */
  close(): void {
    this.closing.abort();
    this.client.sleep();
    this.renderer.packed.dispose?.();
    this.canvas.remove();
  }

  private corner(): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [left, top];
  }

  private draw(now: number): void {
    const picture = this.timeline.pictureAt(now);
    if (!picture) return;
    const me = this.client.welcome?.player;
    this.lead.apply(picture, me, now);
    this.picture = picture;
    this.renderer.paint(picture, this.trails, me);
    this.drawn.emit(picture);
  }
}
