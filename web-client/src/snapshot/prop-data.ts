// What the point sets of cloth, emitters and weather hold. The codec carries each as pairs of numbers, and not all of
// those are positions. These readers name the parts, as protocol/src/prop/data.rs does, and copy nothing.

import type { EmitterProp, Prop } from "../generated/protocol.ts";
import type { Points } from "./frame.ts";

/** The flags of a knot's broken threads. */
export const BROKEN_RIGHT = 1;
export const BROKEN_DOWN = 2;

/** A cloth's knots, row by row. */
export interface ClothKnots extends Points {
  /** How far each is towards the viewer. */
  readonly depth: Float32Array;
  /** The sum of each one's flags. Round it: between two frames it is blended as positions are. */
  readonly broken: Float32Array;
}

/** An emitter's recent past, in rings with an entry for every `EMITTER_SAMPLE_TICKS` ticks. */
export interface EmitterHistory {
  /** Where it was. */
  readonly path: Points;
  /** The seconds that its jet flew from there before it hit something. Empty unless it splashes. */
  readonly flightTime: Float32Array;
  /** The angle of the normal of the surface that it hit. */
  readonly normalAngle: Float32Array;
}

/** Lying snow, in columns at even intervals from left to right. */
export interface SnowLayer {
  /** The height of what it lies on. */
  readonly base: Float32Array;
  readonly depth: Float32Array;
}

function split({ x, y }: Points, at = x.length / 2): [Points, Points] {
  return [
    { x: x.subarray(0, at), y: y.subarray(0, at) },
    { x: x.subarray(at), y: y.subarray(at) },
  ];
}

export function clothKnots(pairs: Points): ClothKnots {
  const [positions, rest] = split(pairs);
  return { ...positions, depth: rest.x, broken: rest.y };
}

export function emitterHistory({ splashes }: EmitterProp, pairs: Points): EmitterHistory {
  const [path, impacts] = split(pairs, pairs.x.length / (splashes ? 2 : 1));
  return { path, flightTime: impacts.x, normalAngle: impacts.y };
}

/** The snow on the ground, and that on the topmost fixed bodies. */
export function snowLayers(pairs: Points): SnowLayer[] {
  return split(pairs).map(({ x, y }) => ({ base: x, depth: y }));
}

/** The part of a prop's point set that is positions. */
export function positionsOf(prop: Prop, pairs: Points): Points {
  if (prop.type === "cloth") return clothKnots(pairs);
  if (prop.type === "emitter") return emitterHistory(prop, pairs).path;
  return prop.type === "weather" ? split(pairs, 0)[0] : pairs;
}
