import type { BodyId, PlayerId } from "../generated/protocol.ts";
import { add, clamp, distance, type Point, subtract } from "../geometry.ts";
import { reachOf } from "../shape.ts";
import { placeOf } from "../snapshot/model.ts";
import { type Picture, propsOf } from "./picture.ts";

/** Seconds in which a thrown body closes most of its lead on the server's. */
const BLEND_TIME = 0.25;
/** Milliseconds after which a grab or a release that the picture never showed is given up on. */
const MAX_WAIT_MS = 1000;
/** A free body trails the pointer by less than this share of the room. A wider gap means that something is in the way. */
const BLOCKED_SHARE_OF_ROOM = 0.08;

interface Grip {
  pointer: number;
  grabbedAt: number;
  /** Where the server's pointer is, as of the picture. */
  echo: Point;
  /** Where the real one is. */
  at: Point;
  /** Whether the picture has shown the server holding the body. */
  confirmed: boolean;
  thrown?: { at: number; velocity: Point; seq: number };
  lead: Point;
  /** When the picture showed the release, from which time the lead dies away. */
  shownAt?: number;
}

/**
 * Makes one's own drag immediate. The picture shows the server's body and the server's idea of the pointer, both a
 * round trip old, so the body is drawn ahead by as much as the real pointer is ahead of that one.
 */
export class Lead {
  private readonly grips = new Map<BodyId, Grip>();

  grab(id: BodyId, pointer: number, at: Point, now: number): void {
    this.grips.set(id, { pointer, grabbedAt: now, echo: at, at, confirmed: false, lead: [0, 0] });
  }

  drag(id: BodyId, to: Point): void {
    const grip = this.grips.get(id);
    if (grip) grip.at = to;
  }

  release(id: BodyId, velocity: Point, seq: number, now: number): void {
    const grip = this.grips.get(id);
    if (grip) grip.thrown = { at: now, velocity, seq };
  }

  /** False once the server has let go of the body, or has failed to take hold of it. */
  holds(id: BodyId): boolean {
    const grip = this.grips.get(id);
    return grip !== undefined && grip.shownAt === undefined;
  }

  /** A whole throw can fall between two snapshots. The picture then never shows it held, and needs no lead. */
  applied(seq: number): void {
    for (const [id, { confirmed, thrown }] of this.grips) {
      if (!confirmed && thrown && thrown.seq <= seq) this.grips.delete(id);
    }
  }

  /** Moves the held and just-thrown bodies of a picture. */
  apply(picture: Picture, me: PlayerId | undefined, now: number): void {
    for (const [id, grip] of this.grips) {
      const index = placeOf(picture.ids, id);
      const lead = index < 0 ? undefined : leadOf(grip, id, picture, me, now);
      if (!lead) {
        this.grips.delete(id);
        continue;
      }
      const reach = reachOf(picture.looks[index].shape);
      const inRoom = (from: number, by: number, side: number) =>
        clamp(from + by, Math.min(from, reach), Math.max(from, side - reach));
      picture.x[index] = inRoom(picture.x[index], lead[0], picture.size[0]);
      picture.y[index] = inRoom(picture.y[index], lead[1], picture.size[1]);
    }
  }
}

function leadOf(grip: Grip, id: BodyId, picture: Picture, me: PlayerId | undefined, now: number): Point | undefined {
  if (grip.shownAt) {
    const left = Math.exp(-(now - grip.shownAt) / 1000 / BLEND_TIME);
    return left < 0.005 ? undefined : add([0, 0], grip.lead, left);
  }
  const [handId, hand] =
    propsOf(picture.props, "hand").find(
      ([, { player, pointer, holding }]) => player === me && pointer === grip.pointer && holding?.body === id,
    ) ?? [];
  let freedom = 1;
  if (handId !== undefined && hand?.holding) {
    grip.confirmed = true;
    grip.echo = picture.point(handId) ?? grip.echo;
    const stretch = distance(picture.locate(hand.holding), grip.echo);
    freedom = clamp(2 - stretch / (BLOCKED_SHARE_OF_ROOM * Math.max(...picture.size)), 0, 1);
  }
  // Until the picture shows the release, the pointer flies on as the body will.
  const flown = grip.thrown ? (now - grip.thrown.at) / 1000 : 0;
  const pointer = add(grip.at, grip.thrown?.velocity ?? [0, 0], flown);
  const lead = add([0, 0], subtract(pointer, grip.echo), freedom);
  const waitingSince = grip.confirmed ? (grip.thrown?.at ?? now) : grip.grabbedAt;
  if ((grip.confirmed && !hand) || now - waitingSince > MAX_WAIT_MS) grip.shownAt = now;
  else grip.lead = lead;
  return grip.lead;
}
