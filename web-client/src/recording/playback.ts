import type { Game, ServerMessage } from "../generated/protocol.ts";
import { clamp, TICKS_PER_SECOND } from "../geometry.ts";
import { InterpolatedFrame, samePlaces } from "../motion/interpolated-frame.ts";
import { Trails } from "../motion/trails.ts";
import { SnapshotDecoder } from "../snapshot/decoder.ts";
import type { Frame } from "../snapshot/frame.ts";
import { messagesIn, type Segment } from "./file.ts";

interface TimedFrame {
  time: number;
  frame: Frame;
  /** Whether nothing has moved since the frame before. */
  isAtRest: boolean;
}

/** Finds what a recording shows at any time, in ticks since it began. It needs no page. */
export class Playback {
  readonly end: number;
  trails = new Trails();
  /** The match, and what the scene last said, as of the latest frame asked for. */
  game?: Game;
  said?: { text: string; time: number };
  /** Whether a part could not be read, and was skipped. */
  isDamaged = false;
  private readonly segments: Segment[];
  private frames?: Iterator<TimedFrame, undefined>;
  private before?: TimedFrame;
  private after?: TimedFrame;
  private time = Number.POSITIVE_INFINITY;

  constructor(segments: Segment[]) {
    this.segments = segments;
    this.end = segments.at(-1)?.end ?? 0;
  }

  frameAt(time: number): InterpolatedFrame | undefined {
    const index = this.segments.findLastIndex(({ start }) => start <= time);
    if (index < 0) return undefined;
    const isFarAhead = this.after && this.segments[index].start - this.after.time > TICKS_PER_SECOND;
    if (time < this.time || isFarAhead) {
      this.frames = this.framesFrom(index);
      [this.before, this.after] = [undefined, this.frames.next().value];
    }
    this.time = time;
    while (this.after && (!this.before || this.after.time <= time))
      [this.before, this.after] = [this.after, this.frames?.next().value];
    if (!this.before) return undefined;

    const { frame: from, time: since, isAtRest } = this.before;
    const next = this.after?.frame;
    // A rewind, a new scene or a skip lies between two frames that do not follow each other.
    const follows = next && !next.keyframe && next.worldTick - from.worldTick === next.tick - from.tick;
    const until = this.after?.time ?? since;
    // A room at rest sends few snapshots, and whatever the next one shows has only just happened.
    const movingSince = isAtRest ? Math.max(since, until - 1) : since;
    const to = follows && time > movingSince ? next : from;
    const fraction = to === from ? 1 : clamp((time - movingSince) / (until - movingSince), 0, 1);
    return new InterpolatedFrame(from, to, fraction, from.worldTick + time - since);
  }

  private *framesFrom(first: number): Generator<TimedFrame, undefined> {
    [this.trails, this.game, this.said] = [new Trails(), undefined, undefined];
    // The segment before is read only for the score, and for words that are still showing.
    for (let index = Math.max(0, first - 1); index < this.segments.length; index++) {
      const { start, bytes } = this.segments[index];
      const decoder = new SnapshotDecoder();
      let time = start;
      let firstTick: number | undefined;
      let last: Frame | undefined;
      try {
        for (const message of messagesIn(bytes)) {
          if (message.type !== "snapshot") {
            this.note(message, time);
            continue;
          }
          firstTick ??= message.tick;
          time = start + message.tick - firstTick;
          if (index < first) continue;
          const frame = decoder.decode(message);
          this.trails.add(frame);
          yield { time, frame, isAtRest: last !== undefined && samePlaces(last, frame) };
          last = frame;
        }
      } catch {
        this.isDamaged = true;
      }
    }
  }

  private note(message: ServerMessage, time: number): void {
    if (message.type === "game") this.game = message.teams.length > 0 ? message : undefined;
    if (message.type === "event" && message.event === "said") this.said = { text: message.text, time };
  }
}
