import type { BodyId, LabelProp, PlayerId } from "../generated/protocol.ts";
import { clamp, distance, lerpPoint, type Point } from "../geometry.ts";
import { Activity } from "../motion/activity.ts";
import { type InterpolatedFrame, playersOf, propsOf, sceneOf } from "../motion/interpolated-frame.ts";
import type { Camera } from "./camera.ts";

/** The fraction of the view in which a followed body moves freely, and the fraction that it never leaves. */
const DEAD_ZONE = 0.35;
const OUTER_ZONE = 0.85;
/** The time constants of the view's approach to a body, and to the action. */
const BODY_EASING_MS = 120;
const ACTION_EASING_MS = 500;
const BRIEF_FOLLOW_MS = 3000;
/** After a press, the view does not leave for the action elsewhere for this long. */
const IDLE_MS = 8000;
const SAMPLE_MS = 250;

/** What the player is doing. */
export interface PlayerState {
  me: PlayerId | undefined;
  isPressing: boolean;
  isSteering: boolean;
  isInMatch: boolean;
  /** They are building or measuring, or have asked for reduced motion. */
  wantsStillView: boolean;
}

/** Keeps a zoomed camera on the player's avatar, their last throw, a vehicle or a shot, or else the action. */
export class Follower {
  private readonly activity = new Activity();
  private recent?: { id: BodyId; at: number };
  /** Where the action is, while the view is on its way there. */
  private goal?: number;
  private lastUpdate?: number;
  private lastSample = Number.NEGATIVE_INFINITY;
  private lastPress = Number.NEGATIVE_INFINITY;

  /** Follows a body that the player has just thrown or chosen. */
  followBriefly(id: BodyId, now: number): void {
    this.recent = { id, at: now };
  }

  update(camera: Camera, frame: InterpolatedFrame, now: number, player: PlayerState): void {
    // With no last update the view has only just zoomed in, so it goes straight to its place.
    const elapsed = now - (this.lastUpdate ?? Number.NEGATIVE_INFINITY);
    this.lastUpdate = camera.zoom > 1 ? now : undefined;
    if (player.isSteering && (avatarOf(frame, player.me) ?? vehicleIn(frame)) != null) camera.isFollowing = true;
    if (player.isPressing) this.lastPress = now;
    if (camera.zoom === 1 || !camera.isFollowing || player.isPressing) {
      this.goal = undefined;
      return;
    }
    const recent = this.recent && now - this.recent.at < BRIEF_FOLLOW_MS ? this.recent.id : undefined;
    const body = frame.body(avatarOf(frame, player.me) ?? recent ?? vehicleIn(frame) ?? shotIn(frame));
    if (body) {
      const ball = player.isInMatch ? ballIn(frame) : undefined;
      const goal = ball ? lerpPoint(body.position, ball, 0.5) : keeping(camera, body.position, DEAD_ZONE);
      approach(camera, goal, elapsed / BODY_EASING_MS);
      camera.lookAt(keeping(camera, body.position, OUTER_ZONE));
      return;
    }
    const isIdle = !player.wantsStillView && now - this.lastPress > IDLE_MS;
    if (now - this.lastSample >= SAMPLE_MS && (isIdle || !Number.isFinite(elapsed))) {
      this.lastSample = now;
      this.activity.sample(frame);
      this.goal = this.activity.betterThan(this.goal ?? camera.centre[0], camera.span[0]) ?? this.goal;
    }
    if (this.goal !== undefined) approach(camera, [this.goal, camera.centre[1]], elapsed / ACTION_EASING_MS);
  }
}

/** A walking figure is not sent as an avatar, but it has a label with its player's name and colour. */
function avatarOf({ props }: InterpolatedFrame, me: PlayerId | undefined): BodyId | null | undefined {
  const player = playersOf(props).get(me ?? -1);
  const isMine = ({ text, color }: LabelProp) => text === player?.name && color === player.color;
  return player?.avatar ?? propsOf(props, "label").find(([, label]) => isMine(label))?.[1].body;
}

/** A match's ball is taken to be its first body that moves and is no player's. */
function ballIn(frame: InterpolatedFrame): Point | undefined {
  const players = [...playersOf(frame.props).values()];
  const index = frame.looks.findIndex(
    ({ fixed }, i) => !fixed && !players.some(({ avatar }) => avatar === frame.ids[i]),
  );
  return index < 0 ? undefined : frame.bodyAt(index).position;
}

/** In a scene with steering, a body on wheels is what the keys drive. */
function vehicleIn({ props }: InterpolatedFrame): BodyId | null | undefined {
  if (!sceneOf(props)?.controls.length) return undefined;
  return propsOf(props, "joint").find(([, { kind }]) => kind === "wheel")?.[1].a.body;
}

/** The first body that players shoot, such as a cue ball. */
const shotIn = ({ ids, looks }: InterpolatedFrame): BodyId | undefined => ids[looks.findIndex(({ pull }) => pull)];

/** Returns the nearest centre at which `point` is within the middle `zone` of the view. */
function keeping({ centre, span }: Camera, point: Point, zone: number): Point {
  const [x, y] = span.map((side, axis) =>
    clamp(centre[axis], point[axis] - (side * zone) / 2, point[axis] + (side * zone) / 2),
  );
  return [x, y];
}

/** It stops a pixel short, since a view that is still need not be painted again. */
function approach(camera: Camera, goal: Point, timeConstants: number): void {
  if (distance(camera.centre, goal) * camera.scale > 1)
    camera.lookAt(lerpPoint(goal, camera.centre, Math.exp(-timeConstants)));
}
