// Reads the grids that protocol/src/snapshot/grids.rs writes.

import { MAX_TRACKS } from "../generated/constants.ts";
import type { Snapshot } from "../generated/protocol.ts";
import type { Frame } from "./frame.ts";
import { BitReader, malformed, unzigzag } from "./reader.ts";

/** Returns the grids after a snapshot. Those that have not changed stay the same objects. */
export function changedGrids(before: Frame["grids"], { grids: changes }: Snapshot): Frame["grids"] {
  if (!changes) return before;
  const grids = new Map(before);
  let left = MAX_TRACKS;
  for (const [id, bits] of changes) {
    const input = new BitReader(bits);
    const isWhole = input.bits(1) === 1;
    const steps = input.column(left);
    left -= steps.length;
    const grid = new Uint8Array(steps.length);
    const old = grids.get(id);
    if (isWhole) for (let i = 0; i < grid.length; i++) grid[i] = (i > 0 ? grid[i - 1] : 0) + unzigzag(steps[i]);
    else if (old?.length === grid.length) for (let i = 0; i < grid.length; i++) grid[i] = old[i] + unzigzag(steps[i]);
    else throw malformed();
    if (grid.length > 0) grids.set(id, grid);
    else grids.delete(id);
  }
  return grids;
}
