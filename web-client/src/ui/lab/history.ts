import type { Sample, Samples } from "../../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";

/** Enough for the longest graph, at the far end of a rewind. */
const KEPT_TICKS = 120 * TICKS_PER_SECOND;

/**
 * Adds samples to those that are known, which always cover one unbroken stretch of time. Samples after the present
 * are kept through a rewind, for going forward again. Those of another branch, or beyond a gap, are dropped.
 */
export function merged(known: Samples | undefined, more: Samples): Samples {
  if (known?.branch !== more.branch || more.after > known.until || more.until < known.after) return more;
  const until = Math.max(known.until, more.until);
  const after = Math.max(Math.min(known.after, more.after), until - KEPT_TICKS);
  const samples = [...between(known, after, more.after), ...more.samples, ...between(known, more.until, until)];
  return { branch: more.branch, after, until, samples };
}

/** The samples that are later than one tick, up to another. */
export const between = ({ samples }: Samples, after: number, until: number): Sample[] =>
  samples.filter(({ totals: { tick } }) => tick > after && tick <= until);
