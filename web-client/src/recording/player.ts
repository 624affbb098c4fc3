import { Signal } from "../client/signal.ts";
import { add, clamp, type Point, TICKS_PER_SECOND } from "../geometry.ts";
import type { InterpolatedFrame } from "../motion/interpolated-frame.ts";
import { Renderer } from "../paint/renderer.ts";
import { type Pose, posesIn } from "../snapshot/frame.ts";
import { readRecording } from "./file.ts";
import { Playback } from "./playback.ts";

/** A longer time between two drawings was spent in a hidden tab, and is not played through. */
const MAX_STEP_SECONDS = 1;

/** A recording on a canvas, with a clock. On the page at `/play` it is `window.ballroom`. */
export class Player {
  readonly renderer = new Renderer();
  readonly canvas = this.renderer.canvas;
  playback?: Playback;
  /** The open file's name. */
  name = "";
  /** What is wrong with a file that plays all the same. */
  warning?: string;
  seconds = 0;
  /** 1 is the speed at which it was recorded. */
  speed = 1;
  isPlaying = false;
  drawnFrame?: InterpolatedFrame;
  /** Any of the fields above has changed. */
  readonly changed = new Signal();
  private isCutOff = false;
  private lastDrawn = 0;

  constructor() {
    const loop = (now: number) => {
      requestAnimationFrame(loop);
      const elapsed = (now - this.lastDrawn) / 1000;
      this.lastDrawn = now;
      if (!this.isPlaying) return this.draw();
      this.isPlaying = this.seconds < this.duration;
      this.seek(this.seconds + (elapsed > MAX_STEP_SECONDS ? 0 : elapsed * this.speed));
    };
    requestAnimationFrame(loop);
  }

  get duration(): number {
    return (this.playback?.end ?? 0) / TICKS_PER_SECOND;
  }

  /** Plays a file from its start. It rejects with a sentence, and keeps the last file, if this one cannot be played. */
  async open(file: File): Promise<void> {
    const { segments, isCutOff } = await readRecording(file);
    const playback = new Playback(segments);
    if (!playback.frameAt(0)) throw new Error(`${file.name} is cut off or damaged before its first picture.`);
    const warning = isCutOff ? `${file.name} is cut off, and plays as far as it goes.` : undefined;
    Object.assign(this, { playback, isCutOff, warning, name: file.name, isPlaying: true });
    this.seek(0);
  }

  /** At the end, it starts again. */
  play(): void {
    this.isPlaying = true;
    this.seek(this.seconds < this.duration ? this.seconds : 0);
  }

  pause(): void {
    this.isPlaying = false;
    this.changed.emit();
  }

  /** Goes to a moment, and draws it before it returns. */
  seek(seconds: number): void {
    this.seconds = clamp(seconds, 0, this.duration);
    this.draw();
    this.changed.emit();
  }

  /** The bodies as they were last drawn. */
  bodies(): Pose[] {
    return posesIn(this.drawnFrame);
  }

  /** Where a point in the world is, in client pixels. */
  toScreen(point: Point): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return add([left, top], this.renderer.camera.toCanvas(point));
  }

  private draw(): void {
    const { playback } = this;
    // Rounding keeps a moment that is on a tick from falling just before it.
    const frame = playback?.frameAt(Math.round(this.seconds * TICKS_PER_SECOND * 1e6) / 1e6);
    if (!playback || !frame) return;
    this.drawnFrame = frame;
    try {
      this.renderer.paint(frame, playback.trails, undefined);
    } catch {
      // Looks and props have no checksum, so damage to one shows only here.
      playback.isDamaged = true;
    }
    if (playback.isDamaged && !this.isCutOff) this.warning = `Part of ${this.name} is damaged, and is skipped.`;
  }
}
