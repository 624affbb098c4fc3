// Predicts positions and applies their corrections. protocol/src/snapshot/position.rs says why each rule is as it is.

import type { Points } from "./frame.ts";
import { type BitReader, malformed, unzigzag } from "./reader.ts";

/** Positions and angles are kept in quarters of a step. */
export const FRACTION_BITS = 2;
const SLOPE_BITS = 5;
const SLOPES = (2 << SLOPE_BITS) + 1;
const LEVEL = SLOPES >> 1;

/** Whether a correction is more than rounding could explain. */
export const isLarge = (steps: number) => steps > 1 || steps < -1;

/** A new column whose values come from these places in the old one, and are 0 where the place is -1. */
export function rearranged(column: Int32Array, places: Int32Array): Int32Array {
  const values = new Int32Array(places.length);
  for (let i = 0; i < places.length; i++) if (places[i] >= 0) values[i] = column[places[i]];
  return values;
}

function swerveOf(dx: number, dy: number): number {
  const steep = Math.abs(dy) > Math.abs(dx);
  const along = steep ? dy : dx;
  if (!isLarge(along)) return 0;
  return 1 + (steep ? SLOPES : 0) + LEVEL + ((((steep ? dx : dy) * (1 << SLOPE_BITS)) / along) | 0);
}

/** What both ends believe of some points, in quarter steps and snapshots. */
export class Tracks {
  x: Int32Array;
  y: Int32Array;
  #vx: Int32Array;
  #vy: Int32Array;
  #swerve: Int32Array;

  constructor(length: number) {
    const column = () => new Int32Array(length);
    [this.x, this.y, this.#vx, this.#vy, this.#swerve] = [column(), column(), column(), column(), column()];
  }

  rearrange(places: Int32Array): void {
    const columns = [this.x, this.y, this.#vx, this.#vy, this.#swerve];
    [this.x, this.y, this.#vx, this.#vy, this.#swerve] = columns.map((column) => rearranged(column, places));
  }

  readState(input: BitReader): void {
    const { length } = this.x;
    [this.x, this.#vx, this.y, this.#vy] = Array.from({ length: 4 }, () => input.signedColumn(length));
    for (let i = 1; i < length; i++) {
      this.x[i] += this.x[i - 1];
      this.y[i] += this.y[i - 1];
    }
    const swerves = input.fullColumn(length);
    if (swerves.some((swerve) => swerve > 2 * SLOPES)) throw malformed();
    this.#swerve.set(swerves);
  }

  /** `jumps` says which points must not learn a velocity from their correction. */
  readCorrections(input: BitReader, jumps: Uint8Array): void {
    const [x, y, vx, vy, swerves] = [this.x, this.y, this.#vx, this.#vy, this.#swerve];
    const columns = Array.from({ length: 6 }, () => input.column(x.length));
    const taken = new Int32Array(6);
    for (let i = 0; i < x.length; i++) {
      const swerve = swerves[i];
      const steep = swerve > SLOPES;
      const slope = swerve === 0 ? 0 : swerve - 1 - (steep ? SLOPES : 0) - LEVEL;
      const first = swerve === 0 ? 0 : 3;
      const along = unzigzag(columns[first][taken[first]++]);
      const second = first + (isLarge(along) ? 2 : 1);
      const expected = (Math.imul(along, slope) + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS;
      const across = (unzigzag(columns[second][taken[second]++]) + expected) | 0;

      const dx = steep ? across : along;
      const dy = steep ? along : across;
      x[i] += vx[i] + (dx << FRACTION_BITS);
      y[i] += vy[i] + (dy << FRACTION_BITS);
      swerves[i] = jumps[i] ? 0 : swerveOf(dx, dy);
      if (jumps[i]) continue;
      const gain = swerves[i] === 0 ? 0 : FRACTION_BITS;
      vx[i] += dx << gain;
      vy[i] += dy << gain;
    }
    if (columns.some((column, index) => taken[index] > column.length)) throw malformed();
  }

  inMetres(positionBits: number): Points {
    const metres = 2 ** -(positionBits + FRACTION_BITS);
    const x = new Float32Array(this.x.length);
    const y = new Float32Array(this.y.length);
    for (let i = 0; i < x.length; i++) {
      x[i] = this.x[i] * metres;
      y[i] = this.y[i] * metres;
    }
    return { x, y };
  }
}
