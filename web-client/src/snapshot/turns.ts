// Predicts angles and applies their corrections, as protocol/src/snapshot/turn.rs does.

import type { BitReader } from "./reader.ts";
import { FRACTION_BITS, isLarge, rearranged } from "./tracks.ts";

/** What both ends believe of the bodies' angles, in quarter steps and snapshots. */
export class Turns {
  angle: Int32Array = new Int32Array(0);
  #spin: Int32Array = new Int32Array(0);
  /** The high bits of an integer that count whole turns. */
  #spareBits: Int32Array = new Int32Array(0);

  rearrange(places: Int32Array): void {
    const columns = [this.angle, this.#spin, this.#spareBits];
    [this.angle, this.#spin, this.#spareBits] = columns.map((column) => rearranged(column, places));
  }

  /** Makes a body's step this power of two to the turn. If that is a change, its angle starts afresh. */
  setStep(index: number, bits: number): void {
    const spareBits = 32 - bits - FRACTION_BITS;
    if (this.#spareBits[index] === spareBits) return;
    this.#spareBits[index] = spareBits;
    this.angle[index] = this.#spin[index] = 0;
  }

  readState(input: BitReader): void {
    this.angle = input.signedColumn(this.angle.length);
    this.#spin = input.signedColumn(this.angle.length);
  }

  readCorrections(input: BitReader): void {
    const [angle, spin, spareBits] = [this.angle, this.#spin, this.#spareBits];
    const corrections = input.signedColumn(angle.length);
    for (let i = 0; i < angle.length; i++) {
      const spare = spareBits[i];
      const quarters = corrections[i] << FRACTION_BITS;
      angle[i] = ((angle[i] + spin[i] + quarters) << spare) >> spare;
      spin[i] = ((spin[i] + (isLarge(corrections[i]) ? quarters : corrections[i])) << spare) >> spare;
    }
  }

  inRadians(): Float32Array {
    const [angle, spareBits] = [this.angle, this.#spareBits];
    const radians = new Float32Array(angle.length);
    for (let i = 0; i < angle.length; i++) radians[i] = (angle[i] << spareBits[i]) * (Math.PI / 2 ** 31);
    return radians;
  }
}
