import type { BodyId } from "../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../geometry.ts";
import type { Frame } from "../snapshot/frame.ts";
import { sceneOf } from "./interpolated-frame.ts";

/** More trails than this would be a smear, and slow to draw. */
const MAX_TRAILS = 300;
/** Ticks between the points of a trail. */
const SPACING = 2;
const OVERLAY_SECONDS = 2;

export interface Trail {
  seconds: number;
  points: { tick: number; x: number; y: number }[];
}

/** Where bodies have been. It takes the server's frames, not interpolated ones, so it is the same at any refresh rate. */
export class Trails {
  byBody = new Map<BodyId, Trail>();

  add({ ids, looks, x, y, jumped, props, worldTick: tick }: Frame): void {
    const overlay = sceneOf(props)?.overlays.trails ? OVERLAY_SECONDS : 0;
    const trails = new Map<BodyId, Trail>();
    for (let index = 0; index < ids.length && trails.size < MAX_TRAILS; index++) {
      const look = looks[index];
      const seconds = look.trail || (look.fixed ? 0 : overlay);
      if (!seconds) continue;
      const earlier = jumped.has(ids[index]) ? [] : (this.byBody.get(ids[index])?.points ?? []);
      const points = earlier.filter((point) => point.tick <= tick && tick - point.tick < seconds * TICKS_PER_SECOND);
      if (tick - (points.at(-1)?.tick ?? -SPACING) >= SPACING) points.push({ tick, x: x[index], y: y[index] });
      trails.set(ids[index], { seconds, points });
    }
    this.byBody = trails;
  }
}
