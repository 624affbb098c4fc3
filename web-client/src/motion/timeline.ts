import { clamp, TICKS_PER_SECOND } from "../geometry.ts";
import type { Frame } from "../snapshot/frame.ts";
import { MAX_GAP_TICKS, PlaybackClock } from "./clock.ts";
import { InterpolatedFrame, samePlaces } from "./interpolated-frame.ts";

/** Effects keep playing for this long with no snapshot, and then freeze. */
const MAX_EXTRAPOLATION_TICKS = 5 * TICKS_PER_SECOND;

/** The latest frames, from which the frame at any moment is interpolated. */
export class Timeline {
  readonly clock = new PlaybackClock();
  /** While this returns a tick of the room's, sparks and other effects are drawn as of that one. */
  effectClock?: (now: number) => number | undefined;
  private frames: Frame[] = [];
  /** Whether nothing moved between the last two frames. */
  private isAtRest = false;

  add(frame: Frame, now: number): void {
    const last = this.frames.at(-1);
    const gap = frame.tick - (last?.tick ?? 0);
    // After a rewind, a new scene or a skip to a keyframe, the old frames do not lead to this one.
    const follows = last && !frame.keyframe && gap >= 0 && frame.worldTick - last.worldTick === gap;
    const kept = follows
      ? this.frames.filter(({ tick }) => tick < frame.tick && frame.tick - tick <= MAX_GAP_TICKS * 2)
      : [];
    this.frames = [...kept, frame];
    this.clock.arrived(frame.tick, now, this.isAtRest);
    this.isAtRest = !last || samePlaces(last, frame);
    while (this.frames.length > 2 && this.frames[2].tick < this.clock.tickAt(now)) this.frames.shift();
  }

  frameAt(now: number): InterpolatedFrame | undefined {
    const newest = this.frames.at(-1);
    if (!newest) return undefined;
    const tick = this.clock.isPaused
      ? newest.tick
      : Math.min(this.clock.tickAt(now), newest.tick + MAX_EXTRAPOLATION_TICKS);
    const next = this.frames.findIndex((frame) => frame.tick > tick);
    const to = this.frames.at(next) ?? newest;
    const from = next > 0 ? this.frames[next - 1] : to;
    const fraction = from === to ? 1 : clamp((tick - from.tick) / (to.tick - from.tick), 0, 1);
    return new InterpolatedFrame(from, to, fraction, to.worldTick + (this.effectClock?.(now) ?? tick) - to.tick);
  }
}
