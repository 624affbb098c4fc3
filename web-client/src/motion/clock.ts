import { clamp, TICKS_PER_SECOND } from "../geometry.ts";

/** How long one late snapshot increases the playback delay, in case the next ones are late too. */
const JITTER_WINDOW_MS = 1000;
/** Slack for jitter that has not been seen yet. */
const MARGIN_MS = 6;
/** Beyond this error the clock jumps. Under it, it runs a little fast or slow, which nobody sees. */
const JUMP_MS = 200;
const CORRECTION_MS = 400;
const MAX_SLEW = 0.25;
/** The longest gap between snapshots that is played through. A longer one was a stall. */
export const MAX_GAP_TICKS = 36;
/** The gap between the snapshots of a big room in motion. */
const USUAL_GAP_TICKS = 2;

/**
 * Says which tick to show at any moment: as late a one as still has a snapshot on each side of it.
 * It changes only when a snapshot arrives, so the screen's refresh rate has no say in it.
 */
export class PlaybackClock {
  private ticksPerMs = TICKS_PER_SECOND / 1000;
  /** When each recent snapshot came, and the tick at which playback would have run out of frames without it. */
  private arrivals: { at: number; underrunTick: number }[] = [];
  private newestTick?: number;
  private anchor = { at: 0, tick: 0, slew: 0 };

  tickAt(now: number): number {
    const { at, tick, slew } = this.anchor;
    return tick + (now - at + slew * Math.min(now - at, CORRECTION_MS)) * this.ticksPerMs;
  }

  /** Follows the room's speed: 1 normally, less in slow motion, 0 in a pause. */
  setSpeed(speed: number, now: number): void {
    const ticksPerMs = (speed * TICKS_PER_SECOND) / 1000;
    if (ticksPerMs === this.ticksPerMs) return;
    this.anchor = { at: now, tick: Math.min(this.tickAt(now), this.newestTick ?? 0), slew: 0 };
    this.ticksPerMs = ticksPerMs;
    this.arrivals = [];
  }

  get isPaused(): boolean {
    return this.ticksPerMs === 0;
  }

  /** A room at rest sends few snapshots, so the gap after one that showed no motion is no reason to delay playback. */
  arrived(tick: number, now: number, wasAtRest = false): void {
    const gap = tick - (this.newestTick ?? Number.NEGATIVE_INFINITY);
    this.newestTick = tick;
    if (this.isPaused) {
      this.anchor = { at: now, tick, slew: 0 };
      return;
    }
    // A second snapshot of one tick, as when someone moves their pointer in slow motion, says nothing about time.
    if (gap === 0) return;
    const isSteady = gap > 0 && gap <= MAX_GAP_TICKS && !(wasAtRest && gap > USUAL_GAP_TICKS);
    this.arrivals = this.arrivals.filter(({ at }) => isSteady && now - at < JITTER_WINDOW_MS);
    this.arrivals.push({ at: now, underrunTick: tick - (isSteady ? gap : 1) });
    const safeTicks = this.arrivals.map(
      ({ at, underrunTick }) => underrunTick + (now - at - MARGIN_MS) * this.ticksPerMs,
    );
    const target = Math.max(Math.min(...safeTicks), tick - MAX_GAP_TICKS);
    const shown = this.tickAt(now);
    const errorMs = (target - shown) / this.ticksPerMs;
    this.anchor =
      Math.abs(errorMs) > JUMP_MS
        ? { at: now, tick: target, slew: 0 }
        : { at: now, tick: shown, slew: clamp(errorMs / CORRECTION_MS, -MAX_SLEW, MAX_SLEW) };
  }
}
