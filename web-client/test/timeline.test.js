// Playback of a room that comes to rest and then moves again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Timeline } from "../src/motion/timeline.ts";

const TICK_MS = 1000 / 60;

function frame(tick, x) {
  const columns = { ids: Uint32Array.of(1), x: Float32Array.of(x), y: Float32Array.of(1), angle: Float32Array.of(0) };
  return {
    tick,
    worldTick: tick,
    size: [32, 18],
    ...columns,
    jumped: new Set(),
    props: new Map(),
    points: new Map(),
    grids: new Map(),
  };
}

/** How many ticks playback is behind the newest frame, once frames with these ticks have arrived on time. */
function delayAfter(ticks, xAt) {
  const timeline = new Timeline();
  for (const tick of ticks) timeline.add(frame(tick, xAt(tick)), tick * TICK_MS);
  return ticks.at(-1) - timeline.frameAt(ticks.at(-1) * TICK_MS).tick;
}

const every = (gap, from, to) => Array.from({ length: Math.floor((to - from) / gap) + 1 }, (_, i) => from + i * gap);

test("the first motion after a rest is shown at once, whenever it comes", () => {
  for (const start of [301, 310, 329]) {
    const ticks = [...every(1, 0, 30), ...every(30, 60, 300), ...every(1, start, start + 10)];
    const delay = delayAfter(ticks, (tick) => Math.max(0, tick - start + 1));
    assert.ok(delay > 0 && delay < 3, `${delay} ticks, from tick ${start}`);
  }
});

test("a moving room that sends as rarely is played through its gaps", () => {
  assert.ok(delayAfter(every(30, 0, 300), (tick) => tick) >= 30);
});
