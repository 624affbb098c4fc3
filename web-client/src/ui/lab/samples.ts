import type { Totals } from "../../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";

export const PLOT_TICKS = 10 * TICKS_PER_SECOND;
/** Enough for a full plot at the far end of a rewind. */
const KEPT_TICKS = 60 * TICKS_PER_SECOND + PLOT_TICKS;

/**
 * Adds the latest totals to those measured before, in order of tick. After a rewind the later ones are kept, for going
 * forward again, until the room plays on or steps: that starts a new future.
 */
export function withSample(samples: Totals[], previous: Totals | undefined, now: Totals, isPaused: boolean): Totals[] {
  const keepsFuture = isPaused && now.tick !== (previous?.tick ?? 0) + 1;
  return [
    ...samples.filter(({ tick }) => tick < now.tick && now.tick - tick <= KEPT_TICKS),
    now,
    ...samples.filter(({ tick }) => keepsFuture && tick > now.tick),
  ];
}
