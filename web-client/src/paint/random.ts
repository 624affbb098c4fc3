/** A number from 0 up to 1 that depends only on its two arguments, so every screen gets the same one. */
export function noise(seed: number, index: number): number {
  let bits = Math.imul(seed ^ 0x5bd1e995, 0x9e3779b1) + Math.imul(index, 0x85ebca77);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Draws the next number of a sequence: from `low` up to `high`, or from 0 up to 1. */
export type Random = (low?: number, high?: number) => number;

export function seeded(seed: number): Random {
  let index = 0;
  return (low = 0, high = 1) => low + (high - low) * noise(seed, index++);
}
