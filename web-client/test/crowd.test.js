// What a player is sent alone in a crowd.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { SnapshotDecoder } from "../src/snapshot/decoder.ts";

test("one's own hands are props and points of that frame only", () => {
  const [first, second, third] = decode(readFileSync("../protocol/tests/stream.msgpack")).map((step) =>
    decode(step.message),
  );
  const [decoder, hand] = [new SnapshotDecoder(), { player: 7, pointer: 0 }];
  decoder.decode(first);
  const { props, points } = decoder.decode({ ...second, hands: [[9999, hand, [1.5, 2]]] });
  assert.deepEqual(props.get(9999), { type: "hand", ...hand });
  assert.deepEqual([...points.get(9999).x, ...points.get(9999).y], [1.5, 2]);
  const next = decoder.decode(third);
  assert.ok(!next.props.has(9999) && !next.points.has(9999));
});
