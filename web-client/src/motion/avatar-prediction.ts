import { RUN_RESPONSE } from "../generated/constants.ts";
import type { Handling, Key, PlayerId, Steer } from "../generated/protocol.ts";
import { add, distance, type Point, rotate, subtract } from "../geometry.ts";
import { boundingRadius } from "../shape.ts";
import { placeOf } from "../snapshot/model.ts";
import { type DrawnBody, type InterpolatedFrame, playersOf, sceneOf } from "./interpolated-frame.ts";
import { Walls } from "./walls.ts";

/** Radians a second: the critically damped spring that takes the offset away, while keys are unshown and afterwards. */
const LEADING_RATE = 1;
const BLENDING_RATE = 4;
/** Milliseconds to wait for a frame to show a change of keys. */
const MAX_WAIT_MS = 1000;
/** Seconds: the longest step of the integration, and the most that one drawn frame may cover. */
const STEP = 1 / 120;
const MAX_FRAME = 0.1;

/** A change of keys that the drawn frame does not show yet. */
interface Change {
  seq: number;
  down: Key[];
  sentAt: number;
  /** The world's tick from which the server steered by it. */
  tick?: number;
  /** The speed of the jump that was predicted for it. */
  jump?: number;
}

const axis = (down: Key[], negative: Key, positive: Key) => +down.includes(positive) - +down.includes(negative);

/** The acceleration that keys give, as the server works it out. A ship's brake is left out. */
function acceleration(steer: Steer, down: Key[], angle: number): Point {
  const [x, y] = [axis(down, "left", "right"), axis(down, "down", "up")];
  if ("ball" in steer) return add([0, 0], [x, y], steer.ball / (Math.hypot(x, y) || 1));
  if ("run" in steer) return [x * steer.run.speed * RUN_RESPONSE, 0];
  return rotate([down.includes("up") ? steer.ship.thrust : 0, 0], angle);
}

/**
 * Client-side prediction of one's own avatar. A frame shows the keys of a round trip ago. Steering is linear, so the
 * difference between those and the keys that are held now drives an offset, which is added to the server's position.
 */
export class AvatarPrediction {
  private unshown: Change[] = [];
  private shown: Key[] = [];
  private offset: Point = [0, 0];
  private velocity: Point = [0, 0];
  private turn = 0;
  private last?: { at: number; position: Point };

  pressed(down: Key[], seq: number, now: number): void {
    // Nothing is drawn in a hidden page, so nothing else would empty the list.
    this.unshown = [...this.unshown.slice(-100), { seq, down, sentAt: now }];
  }

  /** Notes that the frame of this tick is the first with the commands up to `seq`. */
  applied(seq: number, worldTick: number): void {
    for (const change of this.unshown) if (change.seq <= seq) change.tick ??= worldTick - 1;
  }

  /** Moves the player's avatar in a frame. `isStill` says that keys move nothing at present. */
  apply(frame: InterpolatedFrame, me: PlayerId | undefined, now: number, isStill: boolean): void {
    const isShown = ({ tick, sentAt }: Change) => frame.tick >= (tick ?? Infinity) || now - sentAt > MAX_WAIT_MS;
    for (const { down, jump = 0 } of this.unshown.splice(0, this.unshown.findLastIndex(isShown) + 1)) {
      this.shown = down;
      this.velocity[1] -= jump;
    }
    const { avatar, handling } = playersOf(frame.props).get(me ?? -1) ?? {};
    const [body, last] = [frame.body(avatar), this.last];
    this.last = body && { at: now, position: body.position };
    const radius = body ? boundingRadius(body.look.shape) : 0;
    const isSettled =
      this.unshown.length === 0 && Math.hypot(...this.offset, ...this.velocity, this.turn) < radius / 500;
    // A longer way than this in one frame was a respawn or a wrap.
    if (!body || !handling || !last || isStill || isSettled || distance(last.position, body.position) > 6 * radius) {
      [this.offset, this.velocity, this.turn] = [[0, 0], [0, 0], 0];
      for (const change of this.unshown) change.jump &&= 0;
      return;
    }
    this.predictJump(handling.steer, Math.abs(body.position[1] + this.offset[1] - last.position[1]) < radius / 100);
    this.advance(
      frame,
      body,
      subtract(body.position, last.position),
      handling,
      Math.min((now - last.at) / 1000, MAX_FRAME),
    );
    const index = placeOf(frame.ids, body.id);
    [frame.x[index], frame.y[index]] = add(body.position, this.offset);
    frame.angle[index] += this.turn;
  }

  private predictJump(steer: Steer, isStanding: boolean): void {
    for (const change of this.unshown) {
      if (change.jump !== undefined) continue;
      const jumps =
        "run" in steer && isStanding && change.down.includes("up") && !this.unshown.some(({ jump }) => jump);
      change.jump = jumps ? (steer.run.jump ?? 0) : 0;
      this.velocity[1] += change.jump;
    }
  }

  /** `moved` is how far the server's avatar has come since the last frame. */
  private advance(frame: InterpolatedFrame, body: DrawnBody, moved: Point, handling: Handling, seconds: number): void {
    const { steer, drag, gravity_scale } = handling;
    const [held, radius] = [this.unshown.at(-1)?.down ?? this.shown, boundingRadius(body.look.shape)];
    const walls = new Walls(frame, body, Math.hypot(...this.offset) + Math.hypot(...this.velocity) * seconds + radius);
    /** Pushing against a wall moves nothing, so letting go of the key must not move it back. */
    const unblocked = (from: Point, push: Point): Point => {
      const scale = radius / 10 / (Math.hypot(...push) || 1);
      return add([0, 0], walls.slide(from, add([0, 0], push, scale)), 1 / scale);
    };
    // The offset's velocity is relative to the server's, which a wall has just taken away.
    const lost = subtract(moved, unblocked(body.position, moved));
    if (Math.hypot(...lost) > Math.max(Math.hypot(...moved) / 2, radius / 100)) this.stopAlong(lost);
    const push = subtract(
      unblocked(add(body.position, this.offset), acceleration(steer, held, body.angle + this.turn)),
      unblocked(body.position, acceleration(steer, this.shown, body.angle)),
    );
    if (this.unshown.some(({ jump }) => jump)) push[1] += (sceneOf(frame.props)?.gravity[1] ?? 0) * gravity_scale;

    const rate = this.unshown.length > 0 ? LEADING_RATE : BLENDING_RATE;
    const damping = [drag + ("run" in steer ? RUN_RESPONSE : 0), drag].map((own) => Math.max(own, 2 * rate));
    const spin =
      "ship" in steer ? steer.ship.turn * (axis(held, "right", "left") - axis(this.shown, "right", "left")) : 0;
    const { offset, velocity } = this;
    for (let left = seconds; left > 0; left -= STEP) {
      const step = Math.min(left, STEP);
      for (const i of [0, 1]) {
        velocity[i] = (velocity[i] + (push[i] - rate ** 2 * offset[i]) * step) / (1 + damping[i] * step);
        offset[i] += velocity[i] * step;
      }
      this.turn += (spin - rate * this.turn) * step;
    }
    this.offset = walls.slide(body.position, offset);
    if (distance(this.offset, offset) > radius / 1000) this.stopAlong(subtract(this.offset, offset));
  }

  private stopAlong([x, y]: Point): void {
    this.velocity = add(this.velocity, [x, y], -(this.velocity[0] * x + this.velocity[1] * y) / (x * x + y * y));
  }
}
