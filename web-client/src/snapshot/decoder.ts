// Turns snapshots back into frames, as protocol/src/snapshot/decoder.rs does. docs/protocol.md gives the layout.

import { COARSEST_ANGLE_BITS, FINEST_ANGLE_BITS, MAX_TRACKS } from "../generated/constants.ts";
import type { BodyId, OwnHand, Prop, PropId, Snapshot } from "../generated/protocol.ts";
import type { Frame } from "./frame.ts";
import { changedGrids } from "./grids.ts";
import { Model, type Styled } from "./model.ts";
import { BitReader, malformed, SnapshotError } from "./reader.ts";

export { SnapshotError };

const gap = () => new SnapshotError("the snapshot builds on one that was missed");

/** Follows one connection's compact stream. */
export class SnapshotDecoder {
  /** Absent until a full keyframe, and after an error. */
  #last?: { model: Model; frame: Frame };

  /** Applies the next snapshot, and checks the result against the server's checksum. */
  decode(snapshot: Snapshot): Frame {
    const { keyframe, tick } = snapshot;
    const last = keyframe?.partial === false ? undefined : this.#last;
    this.#last = undefined;
    const size = keyframe?.size ?? last?.frame.size;
    if (!size || (keyframe?.partial && !last)) throw gap();

    const model = last?.model ?? new Model();
    const jumped = read(model, snapshot);
    const frame: Frame = {
      tick,
      worldTick: snapshot.world_tick ?? (last ? last.frame.worldTick + tick - last.frame.tick : tick),
      keyframe: Boolean(keyframe),
      size,
      ids: model.ids,
      looks: model.looks,
      ...model.tracks.inMetres(model.positionBits),
      angle: model.turns.inRadians(),
      jumped,
      props: changedProps(last?.frame.props ?? new Map(), snapshot),
      points: new Map(Array.from(model.pointSets, ([id, tracks]) => [id, tracks.inMetres(model.positionBits)])),
      grids: changedGrids(last && !keyframe ? last.frame.grids : new Map(), snapshot),
      applied: snapshot.applied ?? [],
    };
    this.#last = { model, frame };
    return snapshot.hands ? withOwnHands(frame, snapshot.hands) : frame;
  }
}

/** In a crowd, a player's own hands come apart from the props that everyone is sent. */
function withOwnHands(frame: Frame, hands: readonly OwnHand[]): Frame {
  const [props, points] = [new Map(frame.props), new Map(frame.points)];
  for (const [id, hand, [x, y]] of hands) {
    props.set(id, { type: "hand", ...hand });
    points.set(id, { x: Float32Array.of(x), y: Float32Array.of(y) });
  }
  return { ...frame, props, points };
}

function changedProps(before: ReadonlyMap<PropId, Prop>, snapshot: Snapshot): ReadonlyMap<PropId, Prop> {
  if (!snapshot.props) return before;
  const props = new Map(before);
  for (const [id, prop] of snapshot.props) {
    if (prop) props.set(id, prop);
    else props.delete(id);
  }
  // In order of id, so that a late joiner paints them in the same order as everyone else.
  return new Map([...props].sort(([a], [b]) => a - b));
}

/** Applies a snapshot's bits to the model, and returns the bodies that jumped. */
function read(model: Model, snapshot: Snapshot): Set<BodyId> {
  const input = new BitReader(snapshot.bits);
  const sequence = input.bits(8);
  if (!snapshot.keyframe && sequence !== (model.sequence + 1) % 256) throw gap();
  model.sequence = sequence;
  model.positionBits = input.bits(5);

  const gone = input.ids(MAX_TRACKS);
  const added = model.changeRoster(gone, readStyled(input, snapshot));
  const sets = input.ids(MAX_TRACKS);
  const lengths = input.fullColumn(sets.length);
  if (model.ids.length > MAX_TRACKS || lengths.reduce((sum, length) => sum + length, 0) > MAX_TRACKS) throw malformed();
  const freshSets = model.changePointSets(sets, lengths);

  const jumped = new Set(snapshot.keyframe ? [] : input.ids(model.ids.length));
  if (snapshot.keyframe) {
    model.tracks.readState(input);
    model.turns.readState(input);
    for (const tracks of model.pointSets.values()) tracks.readState(input);
  } else {
    model.tracks.readCorrections(input, model.flags(jumped, added));
    model.turns.readCorrections(input);
    for (const tracks of model.pointSets.values()) {
      tracks.readCorrections(input, new Uint8Array(tracks.x.length).fill(Number(freshSets.has(tracks))));
    }
  }
  if (input.bits(32) !== model.checksum()) {
    throw new SnapshotError("the decoded world does not match the server's checksum");
  }
  return jumped;
}

function readStyled(input: BitReader, { looks: palette = [] }: Snapshot): Styled {
  const ids = input.ids(MAX_TRACKS);
  let unused = 0;
  const looks = Array.from(input.fullColumn(ids.length), (choice) => palette[choice === 0 ? unused++ : choice - 1]);
  const finerBits = input.fullColumn(ids.length);
  if (looks.some((look) => !look) || finerBits.some((bits) => bits > FINEST_ANGLE_BITS - COARSEST_ANGLE_BITS)) {
    throw malformed();
  }
  return { ids, looks, angleBits: finerBits.map((bits) => COARSEST_ANGLE_BITS + bits) };
}
