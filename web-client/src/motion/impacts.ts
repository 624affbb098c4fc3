import { TICKS_PER_SECOND } from "../geometry.ts";
import { boundingRadius } from "../shape.ts";
import type { Frame } from "../snapshot/frame.ts";
import { placeOf } from "../snapshot/model.ts";
import { playersOf } from "./interpolated-frame.ts";

/** A larger crowd is sampled. */
const MAX_BODIES = 600;
/** Screen heights a second. Gravity and steering change a velocity by less than this between two frames. */
const LEAST_CHANGE = 0.12;
/** A slower stream shows too little of a bounce to tell it from a curve. */
const MAX_GAP_TICKS = 3;

/** A sudden change in a body's velocity. Sizes are in screen heights, so that a pool table sounds like a pitch. */
export interface Impact {
  /** The change of velocity, a second. */
  strength: number;
  radius: number;
  /** How far across the room it was, from 0 to 1. */
  across: number;
}

/** Returns the strongest impact at the middle one of three frames. It costs the server and the link nothing. */
export function strongestImpact(before: Frame, frame: Frame, after: Frame): Impact | undefined {
  const [first, second] = [frame.worldTick - before.worldTick, after.worldTick - frame.worldTick];
  if ([first, second].some((gap) => gap < 1 || gap > MAX_GAP_TICKS)) return undefined;
  const screen = Math.max(frame.size[1], (frame.size[0] * 9) / 16);
  const avatars = new Set([...playersOf(frame.props).values()].map(({ avatar }) => avatar));
  let strongest: Impact | undefined;
  for (let index = 0; index < frame.ids.length; index += Math.ceil(frame.ids.length / MAX_BODIES)) {
    const id = frame.ids[index];
    const [from, to] = [placeOf(before.ids, id), placeOf(after.ids, id)];
    if (from < 0 || to < 0 || frame.jumped.has(id) || after.jumped.has(id) || avatars.has(id)) continue;
    const change = (axis: "x" | "y") =>
      (after[axis][to] - frame[axis][index]) / second - (frame[axis][index] - before[axis][from]) / first;
    const strength = (Math.hypot(change("x"), change("y")) * TICKS_PER_SECOND) / screen;
    if (strength <= (strongest?.strength ?? LEAST_CHANGE)) continue;
    const radius = boundingRadius(frame.looks[index].shape) / screen;
    strongest = { strength, radius, across: frame.x[index] / frame.size[0] };
  }
  return strongest;
}
