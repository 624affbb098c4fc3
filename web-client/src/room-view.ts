import type { ClientOptions } from "./client/client.ts";
import { Signal } from "./client/signal.ts";
import type { BodyId } from "./generated/protocol.ts";
import { add, type Point, subtract } from "./geometry.ts";
import { KeyCursor } from "./input/key-cursor.ts";
import { Outbox } from "./input/outbox.ts";
import { Pointers } from "./input/pointers.ts";
import { Steering } from "./input/steering.ts";
import type { InputTarget } from "./input/target.ts";
import { handTool } from "./input/tools/hand.ts";
import type { Tool } from "./input/tools/tool.ts";
import { AvatarPrediction } from "./motion/avatar-prediction.ts";
import type { InterpolatedFrame } from "./motion/interpolated-frame.ts";
import { Prediction } from "./motion/prediction.ts";
import { Timeline } from "./motion/timeline.ts";
import { Trails } from "./motion/trails.ts";
import { Follower } from "./paint/follower.ts";
import { Renderer } from "./paint/renderer.ts";
import { RoomHandle } from "./room-handle.ts";
import { type Pose, posesIn } from "./snapshot/frame.ts";

export interface RoomOptions extends ClientOptions {
  /** The room is the whole page: it steers wherever the focus is, and the wheel zooms it. */
  fillsPage?: boolean;
  /** Only what moves is drawn, on a transparent canvas. */
  isOverlay?: boolean;
}

/**
 * A live room on a canvas, which the caller puts in a page and sizes with CSS. Any number can share a page, since one
 * that does not fill it listens to nothing but its own canvas.
 */
export class RoomView extends RoomHandle implements InputTarget {
  readonly renderer: Renderer;
  readonly canvas: HTMLCanvasElement;
  readonly timeline = new Timeline();
  readonly trails = new Trails();
  readonly prediction = new Prediction();
  readonly follower = new Follower();
  readonly outbox = new Outbox(this.client);
  readonly steering: Steering;
  /** What a press does. */
  tool: Tool = handTool;
  /** While this is set, the hand's taps call it and leave the room alone. */
  onSelect?: (id: BodyId) => void;
  /** The frame last drawn. */
  drawnFrame?: InterpolatedFrame;
  readonly drawn = new Signal<InterpolatedFrame>();
  private readonly avatar = new AvatarPrediction();
  private readonly pointers: Pointers;
  private readonly keyCursor: KeyCursor;
  private nextDrawing = 0;

  constructor(url: string | URL, { fillsPage = false, isOverlay, ...options }: RoomOptions = {}) {
    super(url, options);
    this.renderer = new Renderer(isOverlay);
    this.canvas = this.renderer.canvas;
    const { client } = this;
    client.frames.listen((frame) => {
      this.timeline.add(frame, performance.now());
      this.trails.add(frame);
      for (const [, seq] of frame.applied.filter(([player]) => player === client.welcome?.player)) {
        this.prediction.applied(seq);
        this.avatar.applied(seq, frame.worldTick);
      }
    });
    let couldPlay = false;
    client.changed.listen(() => {
      if (client.room) this.timeline.clock.setSpeed(client.room.paused ? 0 : client.room.speed, performance.now());
      if (couldPlay && !client.may("play")) this.cancelInput();
      couldPlay = client.may("play");
    });
    this.pointers = new Pointers(this, fillsPage);
    this.keyCursor = new KeyCursor(this, fillsPage);
    this.steering = new Steering(client, fillsPage ? window : this.canvas);
    this.steering.reported.listen(({ down, seq }) => this.avatar.pressed(down, seq, performance.now()));
  }

  bodies(): Pose[] {
    return posesIn(this.drawnFrame);
  }

  toScreen(point: Point): Point {
    const { corner, scale } = this.placeOnScreen();
    return add(corner, this.renderer.camera.toCanvas(point), scale);
  }

  /** Where a point in client pixels is on the canvas. */
  onCanvas({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { corner, scale } = this.placeOnScreen();
    return add([0, 0], subtract([clientX, clientY], corner), 1 / scale);
  }

  override setVisible(isVisible: boolean): void {
    super.setVisible(isVisible);
    cancelAnimationFrame(this.nextDrawing);
    if (isVisible) this.drawSoon();
    else this.renderer.release();
  }

  /** Ends every press and releases every key. A canvas that is moved in the DOM gets no events for their end. */
  cancelInput(): void {
    this.pointers.cancelAll();
    this.keyCursor.hide();
    this.steering.releaseAll();
  }

  /** A page may scale the canvas with a transform, as slide shows do. */
  private placeOnScreen(): { corner: Point; scale: number } {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    return { corner: [left, top], scale: width / this.canvas.clientWidth || 1 };
  }

  private drawSoon(): void {
    this.nextDrawing = requestAnimationFrame((now) => {
      this.drawSoon();
      this.draw(now);
    });
  }

  private moveCamera(frame: InterpolatedFrame, now: number): void {
    const { renderer, pointers } = this;
    pointers.scrollAtEdges(now);
    this.follower.update(renderer.camera, frame, now, {
      me: this.client.welcome?.player,
      isPressing: pointers.isActive,
      isSteering: this.steering.down.length > 0,
      isInMatch: this.client.game !== undefined,
      wantsStillView: this.tool !== handTool || this.onSelect !== undefined || renderer.reducedMotion.matches,
    });
  }

  private draw(now: number): void {
    const frame = this.timeline.frameAt(now);
    if (!frame) return;
    const me = this.client.welcome?.player;
    this.prediction.apply(frame, me, now);
    const { status, room, game } = this.client;
    this.avatar.apply(
      frame,
      me,
      now,
      status !== "live" || !room || room.paused || room.speed < 1 || game?.phase === "countdown",
    );
    this.drawnFrame = frame;
    if (this.renderer.measure(frame)) this.moveCamera(frame, now);
    this.renderer.paint(frame, this.trails, me);
    this.drawn.emit(frame);
  }
}
