// Reads the numbers and columns that protocol/src/snapshot/{bits,column}.rs write.

/** A snapshot could not be decoded. The decoder needs a full keyframe, which a new connection starts with. */
export class SnapshotError extends Error {}

export const malformed = () => new SnapshotError("the snapshot is malformed");

const RICE_LIMIT = 4;
const COUNT_SHIFT = 2;
const SHIFT_BITS = 5;
/** How many bits of a 32-bit word are left wherever in a byte reading starts. */
const WINDOW = 25;

export const unzigzag = (value: number) => (value >>> 1) ^ -(value & 1);

export class BitReader {
  readonly #view: DataView;
  readonly #end: number;
  #position = 0;

  constructor(bytes: Uint8Array) {
    // Padded, so that a whole word can be read at the last byte.
    const padded = new Uint8Array(bytes.length + 4);
    padded.set(bytes);
    this.#view = new DataView(padded.buffer);
    this.#end = bytes.length * 8;
  }

  /** Reads `count` bits; at most 32. */
  bits(count: number): number {
    if (count > WINDOW) return (this.bits(16) | (this.bits(count - 16) << 16)) >>> 0;
    const value = this.#peek() & ((1 << count) - 1);
    this.#skip(count);
    return value;
  }

  /** Reads a column of at most `limit` values. */
  column(limit: number): Uint32Array {
    const length = this.#count(limit);
    if (length === 0 || this.bits(1) === 0) return this.#list(length);
    const filled = this.#count(length);
    const runs = this.#list(filled);
    const rest = this.#list(filled);
    const values = new Uint32Array(length);
    for (let i = 0, place = 0; i < filled; i++) {
      place += runs[i];
      if (place >= length) throw malformed();
      values[place++] = rest[i] + 1;
    }
    return values;
  }

  /** Reads a column of exactly `length` values. */
  fullColumn(length: number): Uint32Array {
    const values = this.column(length);
    if (values.length !== length) throw malformed();
    return values;
  }

  signedColumn(length: number): Int32Array {
    const values = new Int32Array(this.fullColumn(length).buffer);
    for (let i = 0; i < length; i++) values[i] = unzigzag(values[i]);
    return values;
  }

  ids(limit: number): Uint32Array {
    const ids = this.column(limit);
    for (let i = 0, next = 0; i < ids.length; i++) {
      next += ids[i];
      if (next >= 2 ** 32) throw malformed();
      ids[i] = next++;
    }
    return ids;
  }

  #peek(): number {
    return this.#view.getInt32(this.#position >>> 3, true) >> (this.#position & 7);
  }

  #skip(count: number): void {
    this.#position += count;
    if (this.#position > this.#end) throw malformed();
  }

  #number(shift: number): number {
    const word = this.#peek();
    let zeros = 31 - Math.clz32(word & -word);
    if (zeros >= 0 && zeros <= RICE_LIMIT && zeros + shift < WINDOW) {
      this.#skip(zeros + 1 + shift);
      return (zeros << shift) | ((word >> (zeros + 1)) & ((1 << shift) - 1));
    }
    for (zeros = 0; this.bits(1) === 0; ) zeros++;
    const extra = Math.max(zeros - RICE_LIMIT, 0);
    if (extra + shift > 31) throw malformed();
    const quotient = Math.min(zeros, RICE_LIMIT) + (1 << extra) - 1 + this.bits(extra);
    return ((quotient << shift) | this.bits(shift)) >>> 0;
  }

  #count(limit: number): number {
    const count = this.#number(COUNT_SHIFT);
    if (count > limit) throw malformed();
    return count;
  }

  #list(length: number): Uint32Array {
    const values = new Uint32Array(length);
    const shift = length > 0 ? this.bits(SHIFT_BITS) : 0;
    for (let i = 0; i < length; i++) values[i] = this.#number(shift);
    return values;
  }
}
