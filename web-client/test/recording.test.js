// Stored recordings, whole, cut off and damaged.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode, encode } from "@msgpack/msgpack";
import { messagesIn, RecordingWriter, readRecording } from "../src/recording/file.ts";
import { Playback } from "../src/recording/playback.ts";
import { SnapshotDecoder } from "../src/snapshot/decoder.ts";

/** Six seconds of football with a rocket over it, as `ballroom record` wrote them in version 1. */
const STORED = readFileSync("../tests/fixtures/recording-1.ballroom");

const read = (bytes) => readRecording(new File([bytes], "match.ballroom"));
const places = ({ x, y, angle }) => [...x, ...y, ...angle];

test("a seek to any tick, in any order, shows what reading straight through does", async () => {
  const { segments, isCutOff } = await read(STORED);
  assert.deepEqual([segments.length, isCutOff], [2, false]);
  // One decoder that never sees the second keyframe does not depend on the index.
  const decoder = new SnapshotDecoder();
  const snapshots = segments.flatMap(({ bytes }) => [...messagesIn(bytes)]).filter(({ type }) => type === "snapshot");
  const frames = snapshots.filter(({ keyframe }, index) => !keyframe || index === 0).map((it) => decoder.decode(it));
  assert.notDeepEqual(places(frames[0]), places(frames.at(-1)));
  const playback = new Playback(segments);
  assert.equal(playback.end, frames.at(-1).tick - frames[0].tick);
  for (let turn = 0; turn < 60; turn++) {
    const expected = frames[(turn * 101) % frames.length];
    const shown = playback.frameAt(expected.tick - frames[0].tick);
    assert.deepEqual([shown.tick, places(shown), shown.props], [expected.worldTick, places(expected), expected.props]);
    assert.equal(playback.game.teams.length, 2);
  }
});

test("slow motion shows the bodies between two ticks", async () => {
  const playback = new Playback((await read(STORED)).segments);
  const [before, between, after] = [-10, -9.5, -9].map((time) => playback.frameAt(playback.end + time).x);
  assert.notDeepEqual(before, after);
  for (const [index, x] of between.entries()) assert.ok(Math.abs(x - (before[index] + after[index]) / 2) < 1e-4);
});

test("a file that is cut anywhere plays as far as it goes", async () => {
  const whole = new Playback((await read(STORED)).segments);
  let lastEnd = 0;
  for (let length = 8; length < STORED.length; length += 997) {
    const { segments, isCutOff } = await read(STORED.subarray(0, length));
    const playback = new Playback(segments);
    const frame = playback.frameAt(playback.end);
    assert.ok(isCutOff && playback.end >= lastEnd && (frame || playback.end === 0));
    if (frame) assert.deepEqual(places(frame), places(whole.frameAt(playback.end)));
    lastEnd = playback.end;
  }
  assert.ok(lastEnd > whole.end - 30);
});

test("damage loses the rest of its segment and no more", async () => {
  const { segments } = await read(STORED);
  const whole = new Playback(segments);
  const middle = segments[0].bytes.length >> 1;
  const playback = new Playback((await read(Buffer.from(STORED).fill(0xc1, middle, middle + 300))).segments);
  for (let time = 0; time <= whole.end; time++) assert.ok(playback.frameAt(time));
  assert.ok(playback.isDamaged);
  assert.deepEqual(places(playback.frameAt(whole.end)), places(whole.frameAt(whole.end)));
});

test("a file of another kind, or of a later version, gets a sentence", async () => {
  for (const other of ["", "title = 'A scene'"])
    await assert.rejects(read(other), { message: "match.ballroom is not a Ballroom recording." });
  for (const at of [8, 12]) await assert.rejects(read(Buffer.from(STORED).fill(2, at, at + 1)), /newer Ballroom/);
});

test("the page's writer lays out the same messages as the server's does", async () => {
  const { segments } = await read(STORED);
  const writer = new RecordingWriter();
  for (const message of [
    { type: "welcome", resume: "a token" },
    ...segments.flatMap((it) => [...messagesIn(it.bytes)]),
  ]) {
    const bytes = encode(message);
    writer.push(decode(bytes), bytes);
  }
  const contents = ({ start, end, bytes }) => [start, end, [...messagesIn(bytes)]];
  assert.deepEqual((await read(writer.finish())).segments.map(contents), segments.map(contents));
});
