// The fixture is written by protocol/tests/protocol/fixture.rs, with the frames that the Rust decoder read from it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { SnapshotDecoder, SnapshotError } from "../src/snapshot/decoder.ts";

const steps = decode(readFileSync("../protocol/tests/stream.msgpack"));
const snapshots = steps.map((step) => decode(step.message));
const pairs = ({ x, y }) => Array.from(x, (_, i) => [x[i], y[i]]);

function decoderAfter(count) {
  const decoder = new SnapshotDecoder();
  for (const snapshot of snapshots.slice(0, count)) decoder.decode(snapshot);
  return decoder;
}

test("it reads exactly the frames that the Rust decoder does, and never changes one afterwards", () => {
  const decoder = new SnapshotDecoder();
  const frames = snapshots.map((snapshot) => decoder.decode(snapshot));
  const seen = frames.map((frame, index) => ({
    message: steps[index].message,
    tick: frame.tick,
    world_tick: frame.worldTick,
    size: frame.size,
    bodies: pairs(frame).map((position, i) => [frame.ids[i], position, frame.angle[i], frame.looks[i]]),
    jumped: [...frame.jumped],
    props: [...frame.props],
    points: Array.from(frame.points, ([id, points]) => [id, pairs(points)]),
    grids: Array.from(frame.grids, ([id, grid]) => [id, [...grid]]).sort(([a], [b]) => a - b),
    applied: frame.applied,
  }));
  assert.deepEqual(seen, steps);
});

test("ids, looks and props are the same objects while only positions change", () => {
  const ids = (step) => step.bodies.map(([id]) => id).join();
  const index = snapshots.findIndex(({ looks, props }, i) => !looks && !props && ids(steps[i]) === ids(steps[i - 1]));
  const decoder = decoderAfter(index - 1);
  const [before, after] = [decoder.decode(snapshots[index - 1]), decoder.decode(snapshots[index])];
  for (const key of ["ids", "looks", "props"]) assert.equal(after[key], before[key]);
});

test("a missed snapshot is noticed", () => {
  assert.throws(() => new SnapshotDecoder().decode(snapshots[1]), /missed/);
  assert.throws(() => decoderAfter(2).decode(snapshots[3]), /missed/);
});

test("damaged bits are refused, or leave every position right", () => {
  let refused = 0;
  for (const index of [0, 1, 2, 15]) {
    const { bits } = snapshots[index];
    const flipped = (bit) => Uint8Array.from(bits, (byte, at) => (at === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    const damaged = Array.from(bits, (_, at) => [bits.subarray(0, at), flipped(at * 8 + (at % 8))]).flat();
    for (const bits of damaged) {
      try {
        const frame = decoderAfter(index).decode({ ...snapshots[index], bits });
        assert.deepEqual(
          pairs(frame),
          steps[index].bodies.map(([, position]) => position),
        );
      } catch (error) {
        if (!(error instanceof SnapshotError)) throw error;
        refused++;
      }
    }
  }
  assert.ok(refused > 500, `only ${refused} were refused`);
});
