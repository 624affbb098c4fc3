import type { BodyId, PlayerId } from "../generated/protocol.ts";
import { add, clamp, distance, type Point, subtract } from "../geometry.ts";
import { boundingRadius } from "../shape.ts";
import { placeOf } from "../snapshot/model.ts";
import { type InterpolatedFrame, propsOf } from "./interpolated-frame.ts";

/** Seconds in which a thrown body loses most of its offset from the server's position. */
const BLEND_TIME = 0.25;
/** Milliseconds to wait for a frame to confirm a grab or a release. */
const MAX_WAIT_MS = 1000;
/** A free body trails the pointer by less than this fraction of the room. A wider gap means that something is in the way. */
const BLOCKED_FRACTION = 0.08;

interface Grab {
  pointer: number;
  grabbedAt: number;
  /** Where the server has the pointer, in the drawn frame. */
  serverPointer: Point;
  /** Where the real one is. */
  at: Point;
  /** Whether a frame has shown the server holding the body. */
  confirmed: boolean;
  thrown?: { at: number; velocity: Point; seq: number };
  offset: Point;
  /** When a frame showed the release. The offset decays from then. */
  shownAt?: number;
}

/**
 * Client-side prediction of one's own drag. A frame shows the server's body and the server's idea of the pointer, both a
 * round trip old, so the body is drawn ahead by as much as the real pointer is ahead of that one.
 */
export class Prediction {
  private readonly grabs = new Map<BodyId, Grab>();

  grab(id: BodyId, pointer: number, at: Point, now: number): void {
    this.grabs.set(id, { pointer, grabbedAt: now, serverPointer: at, at, confirmed: false, offset: [0, 0] });
  }

  drag(id: BodyId, to: Point): void {
    const grab = this.grabs.get(id);
    if (grab) grab.at = to;
  }

  release(id: BodyId, velocity: Point, seq: number, now: number): void {
    const grab = this.grabs.get(id);
    if (grab) grab.thrown = { at: now, velocity, seq };
  }

  /** False once the server has let go of the body, or has failed to take hold of it. */
  holds(id: BodyId): boolean {
    const grab = this.grabs.get(id);
    return grab !== undefined && grab.shownAt === undefined;
  }

  /** A whole throw can fall between two snapshots. No frame then shows it held, so it needs no offset. */
  applied(seq: number): void {
    for (const [id, { confirmed, thrown }] of this.grabs) {
      if (!confirmed && thrown && thrown.seq <= seq) this.grabs.delete(id);
    }
  }

  /** Moves the held and just-thrown bodies of a frame. */
  apply(frame: InterpolatedFrame, me: PlayerId | undefined, now: number): void {
    for (const [id, grab] of this.grabs) {
      const index = placeOf(frame.ids, id);
      const offset = index < 0 ? undefined : offsetOf(grab, id, frame, me, now);
      if (!offset) {
        this.grabs.delete(id);
        continue;
      }
      const radius = boundingRadius(frame.looks[index].shape);
      const inRoom = (from: number, by: number, side: number) =>
        clamp(from + by, Math.min(from, radius), Math.max(from, side - radius));
      frame.x[index] = inRoom(frame.x[index], offset[0], frame.size[0]);
      frame.y[index] = inRoom(frame.y[index], offset[1], frame.size[1]);
    }
  }
}

function offsetOf(
  grab: Grab,
  id: BodyId,
  frame: InterpolatedFrame,
  me: PlayerId | undefined,
  now: number,
): Point | undefined {
  if (grab.shownAt) {
    // The offset is the way that it flew unconfirmed. Losing that any faster would draw it flying backwards.
    const flown = (grab.shownAt - (grab.thrown?.at ?? grab.shownAt)) / 1000;
    const left = Math.exp(-(now - grab.shownAt) / 1000 / Math.max(BLEND_TIME, flown));
    return left < 0.005 ? undefined : add([0, 0], grab.offset, left);
  }
  const [handId, hand] =
    propsOf(frame.props, "hand").find(
      ([, { player, pointer, holding }]) => player === me && pointer === grab.pointer && holding?.body === id,
    ) ?? [];
  let weight = 1;
  if (handId !== undefined && hand?.holding) {
    grab.confirmed = true;
    grab.serverPointer = frame.point(handId) ?? grab.serverPointer;
    const stretch = distance(frame.locate(hand.holding), grab.serverPointer);
    weight = clamp(2 - stretch / (BLOCKED_FRACTION * Math.max(...frame.size)), 0, 1);
  }
  // Until a frame shows the release, the pointer flies on as the body will.
  const flown = grab.thrown ? (now - grab.thrown.at) / 1000 : 0;
  const pointer = add(grab.at, grab.thrown?.velocity ?? [0, 0], flown);
  const offset = add([0, 0], subtract(pointer, grab.serverPointer), weight);
  const waitingSince = grab.confirmed ? (grab.thrown?.at ?? now) : grab.grabbedAt;
  if ((grab.confirmed && !hand) || now - waitingSince > MAX_WAIT_MS) grab.shownAt = now;
  else grab.offset = offset;
  return grab.offset;
}
