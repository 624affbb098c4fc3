import { TICKS_PER_SECOND } from "../../geometry.ts";

/** More than three flashes a second can set off a seizure. */
const MIN_TICKS_APART = TICKS_PER_SECOND / 3 + 1;

/**
 * The bursts that may light up the sky: those with no other burst just before them.
 * The rule needs no history, so every screen agrees, however late it joined.
 */
export function flashesAmong<Burst extends { burst_tick: number }>(bursts: Burst[]): Set<Burst> {
  const inOrder = [...bursts].sort((a, b) => a.burst_tick - b.burst_tick);
  return new Set(
    inOrder.filter((burst, i) => i === 0 || burst.burst_tick - inOrder[i - 1].burst_tick >= MIN_TICKS_APART),
  );
}
