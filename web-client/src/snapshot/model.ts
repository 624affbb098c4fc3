// The integer model of a room that the server's encoder holds too (protocol/src/snapshot/model.rs).

import type { BodyId, Look, PropId } from "../generated/protocol.ts";
import { Tracks } from "./tracks.ts";
import { Turns } from "./turns.ts";

/** Bodies that are new or that look different, in ascending order. */
export interface Styled {
  ids: Uint32Array;
  looks: Look[];
  angleBits: Uint32Array;
}

/** Where `id` is among ascending ids, or -1. */
export function placeOf(ids: Uint32Array, id: number): number {
  let low = 0;
  for (let high = ids.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (ids[middle] < id) low = middle + 1;
    else high = middle;
  }
  return ids[low] === id ? low : -1;
}

const halvesSwapped = (value: number) => (value << 16) | (value >>> 16);
const fold = (sum: number, value: number) => Math.imul(((sum << 5) | (sum >>> 27)) ^ value, 0x9e3779b1 | 0);

export class Model {
  sequence = 0;
  positionBits = 0;
  ids: Uint32Array = new Uint32Array(0);
  looks: Look[] = [];
  readonly tracks = new Tracks(0);
  readonly turns = new Turns();
  pointSets = new Map<PropId, Tracks>();

  /** Drops, adds and restyles bodies, replacing `ids` and `looks` rather than changing them. Returns the new bodies. */
  changeRoster(gone: Uint32Array, styled: Styled): BodyId[] {
    if (gone.length === 0 && styled.ids.length === 0) return [];
    const [oldIds, oldLooks] = [this.ids, this.looks];
    const ids = new Uint32Array(oldIds.length + styled.ids.length);
    /** Where each body was before, or -1. */
    const places = new Int32Array(ids.length);
    const styledPlaces = new Int32Array(styled.ids.length).fill(-1);
    const looks: Look[] = [];
    const added: BodyId[] = [];
    // All three lists ascend, so one pass merges them.
    for (let old = 0, next = 0, dropped = 0; old < oldIds.length || next < styled.ids.length; ) {
      const isOld = old < oldIds.length && (next === styled.ids.length || oldIds[old] <= styled.ids[next]);
      const id = isOld ? oldIds[old] : styled.ids[next];
      const place = isOld ? old++ : -1;
      const style = next < styled.ids.length && styled.ids[next] === id ? next++ : -1;
      while (dropped < gone.length && gone[dropped] < id) dropped++;
      if (isOld && dropped < gone.length && gone[dropped] === id) continue;
      if (!isOld) added.push(id);
      if (style >= 0) styledPlaces[style] = looks.length;
      ids[looks.length] = id;
      places[looks.length] = place;
      looks.push(style >= 0 ? styled.looks[style] : oldLooks[place]);
    }
    this.looks = looks;
    if (added.length > 0 || looks.length < oldIds.length) {
      this.ids = ids.slice(0, looks.length);
      this.tracks.rearrange(places.subarray(0, looks.length));
      this.turns.rearrange(places.subarray(0, looks.length));
    }
    for (let style = 0; style < styledPlaces.length; style++) {
      if (styledPlaces[style] >= 0) this.turns.setStep(styledPlaces[style], styled.angleBits[style]);
    }
    return added;
  }

  /** For each body, whether it is in one of the lists. */
  flags(...lists: Iterable<BodyId>[]): Uint8Array {
    const flags = new Uint8Array(this.ids.length);
    for (const list of lists) for (const id of list) flags[placeOf(this.ids, id)] = 1;
    return flags;
  }

  /** Keeps just these point sets, and returns those that start afresh: the new, and those whose length changed. */
  changePointSets(ids: Uint32Array, lengths: Uint32Array): Set<Tracks> {
    const before = this.pointSets;
    const fresh = new Set<Tracks>();
    this.pointSets = new Map();
    ids.forEach((id, index) => {
      const old = before.get(id);
      const tracks = old?.x.length === lengths[index] ? old : new Tracks(lengths[index]);
      if (tracks !== old) fresh.add(tracks);
      this.pointSets.set(id, tracks);
    });
    return fresh;
  }

  checksum(): number {
    const [ids, { x, y }, { angle }] = [this.ids, this.tracks, this.turns];
    let sum = this.positionBits;
    for (let i = 0; i < ids.length; i++) {
      sum = fold(fold(sum, ids[i] ^ halvesSwapped(angle[i])), x[i] ^ halvesSwapped(y[i]));
    }
    for (const set of this.pointSets.values()) {
      for (let i = 0; i < set.x.length; i++) sum = fold(sum, set.x[i] ^ halvesSwapped(set.y[i]));
    }
    return sum >>> 0;
  }
}
