import { LONGEST_CLIMB } from "../generated/constants.ts";
import type { Cue, Show } from "../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../geometry.ts";
import type { RoomView } from "../room-view.ts";
import type { Frame } from "../snapshot/frame.ts";
import type { Music } from "./music.ts";

/** Seconds from the button to the first launch. */
const RUN_UP = 0.7;
/** The least seconds by which a cue is sent early: the delay that the network may add without moving it. */
const LEAD = 5;
/** The room holds back its automatic rockets while one waits, so the next cue is always sent if it is this near. */
const LONGEST_WAIT = 300;
/** The most cues sent on one snapshot, which keeps a dense show within a socket's rate limit. */
const MAX_CUES_AT_ONCE = 8;
/** After an outage, a cue that is more seconds late than this is left out. */
const TOO_LATE = 1;
/** The seconds that the last burst takes to fade. */
const FADE = 4;
/** The sparks follow the music while the room is within this many seconds of it. Past that, the music skips. */
const MAX_DRIFT = 0.5;
/** It first waits this long, since the snapshots that a stalled link delivers all at once soon catch up. */
const DRIFT_PATIENCE_MS = 1000;

export const momentOf = ({ time, burst }: Cue) => time ?? burst ?? 0;
const earliestLaunch = (cue: Cue) => momentOf(cue) - (cue.burst == null ? 0 : LONGEST_CLIMB);

/** The world's tick less the room's. It changes when the room is rewound or starts over. */
const offsetIn = ({ worldTick, tick }: Frame) => worldTick - tick;

/**
 * Plays a show in a room, as `ballroom show` does, and its music on this screen. The show's clock is the room's tick,
 * so it waits while the room is paused. This screen draws its sparks by the music's clock, so that the two agree
 * whatever the network does.
 */
export class CueScheduler {
  /** The room's tick at the show's second 0. */
  readonly startTick: number;
  readonly duration: number;
  /** Settles when the show is over or is stopped. */
  readonly ended: Promise<void>;
  private readonly room: RoomView;
  private readonly show: Show;
  private readonly music?: Music;
  private offset: number;
  private next = 0;
  private driftingSince?: number;
  private end = () => {};

  constructor(room: RoomView, frame: Frame, { size, cues }: Show, music?: Music) {
    const inOrder = cues.toSorted((a, b) => earliestLaunch(a) - earliestLaunch(b));
    const runUp = RUN_UP - Math.min(0, ...inOrder.slice(0, 1).map(earliestLaunch));
    this.room = room;
    this.show = { size, cues: inOrder };
    this.music = music;
    this.offset = offsetIn(frame);
    // The last snapshot of a room at rest may be half a second old.
    const now = Math.max(frame.tick, room.timeline.clock.tickAt(performance.now()));
    this.startTick = Math.round(now + runUp * TICKS_PER_SECOND);
    this.duration = cues.reduce((latest, cue) => Math.max(latest, momentOf(cue) + FADE), music?.duration ?? 0);
    this.ended = this.run();
    this.follow(frame);
  }

  /** How far the show has got on this screen. */
  get seconds(): number {
    const now = performance.now();
    return this.music?.secondsAt(now) ?? this.secondsAt(this.room.timeline.clock.tickAt(now));
  }

  /** Ends the show early. Rockets that have left the ground still burst. */
  stop(): void {
    this.room.send({ type: "cancel_rockets" });
    this.end();
  }

  private async run(): Promise<void> {
    const { room, music } = this;
    const { client, timeline } = room;
    const listening = [
      client.frames.listen((frame) => this.follow(frame)),
      client.changed.listen(() => (client.status === "refused" ? this.end() : this.isAtFullSpeed || music?.stop())),
    ];
    timeline.effectClock = (now) => {
      const seconds = music?.secondsAt(now);
      return seconds === undefined ? undefined : this.startTick + seconds * TICKS_PER_SECOND;
    };
    const ended = new Promise<void>((resolve) => {
      this.end = () => {
        for (const stop of listening) stop();
        timeline.effectClock = undefined;
        music?.stop();
        resolve();
      };
    });
    // A hidden tab would otherwise leave the room in mid-show.
    await room.whenLive(() => ended).catch(this.end);
  }

  private get isAtFullSpeed(): boolean {
    const status = this.room.client.room;
    return status?.paused === false && status.speed === 1;
  }

  private secondsAt(tick: number): number {
    return (tick - this.startTick) / TICKS_PER_SECOND;
  }

  private follow(frame: Frame): void {
    const { music, room } = this;
    const now = performance.now();
    const shown = this.secondsAt(room.timeline.clock.tickAt(now));
    const drift = Math.abs((music?.secondsAt(now) ?? Number.POSITIVE_INFINITY) - shown);
    this.driftingSince = drift > MAX_DRIFT ? (this.driftingSince ?? now) : undefined;
    const mustSkip = drift === Number.POSITIVE_INFINITY || now - (this.driftingSince ?? now) > DRIFT_PATIENCE_MS;
    if (this.isAtFullSpeed && mustSkip) music?.play(shown, now);
    if (room.client.room?.host) this.sendCues(frame);
    if (shown >= this.duration) this.end();
  }

  private sendCues(frame: Frame): void {
    const { client } = this.room;
    const { cues, size: composedFor } = this.show;
    const seconds = this.secondsAt(frame.tick);
    if (this.offset !== offsetIn(frame)) {
      // The rockets that were waiting are gone, or are there for the wrong ticks.
      client.send({ type: "cancel_rockets" });
      this.offset = offsetIn(frame);
      this.next = cues.slice(0, this.next).filter((cue) => earliestLaunch(cue) < seconds).length;
    }
    const tickOf = (moment?: number | null) =>
      moment == null ? undefined : Math.max(0, this.startTick + this.offset + Math.round(moment * TICKS_PER_SECOND));
    const [scaleX, scaleY] = frame.size.map((side, axis) => side / (composedFor?.[axis] ?? side));
    for (const last = Math.min(cues.length, this.next + MAX_CUES_AT_ONCE); this.next < last; this.next++) {
      const cue = cues[this.next];
      const earlier = this.next > 0 ? earliestLaunch(cues[this.next - 1]) : Number.NEGATIVE_INFINITY;
      if (seconds + LEAD < Math.max(earlier, earliestLaunch(cue) - LONGEST_WAIT)) return;
      if (seconds > momentOf(cue) + TOO_LATE) continue;
      const { time, burst, at, ...look } = cue;
      const scaled: Cue["at"] = at && [at[0] * scaleX, at[1] * scaleY];
      client.send({ type: "firework", ...look, at: scaled, launch_tick: tickOf(time), burst_tick: tickOf(burst) });
    }
  }
}
