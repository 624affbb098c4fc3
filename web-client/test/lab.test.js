// What the Lab reads from its fields, and keeps for its plots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withSample } from "../src/ui/lab/samples.ts";
import { parseNumber, visibleText } from "../src/ui/typed.ts";

test("a number is read as people write it", () => {
  const numbers = { " 2.5 ": 2.5, "1,5": 1.5, "0,125": 0.125, "−3": -3, "1e3": 1000, "1 000": 1000, "１２": 12 };
  Object.assign(numbers, { "1,000,000": 1e6, "1,000.5": 1000.5, "1.000,5": 1000.5, "1234,567": 1234.567 });
  for (const [typed, value] of Object.entries(numbers)) assert.equal(parseNumber(typed), value, typed);
});

test("a number that could be read in two ways gets a question, and anything else a refusal", () => {
  assert.throws(() => parseNumber("1,000"), /Is “1,000” 1000 or 1\?/);
  assert.throws(() => parseNumber("-12,500"), /-12500 or -12.5/);
  for (const typed of ["", "lots", "0x10", "1,2,3", "1e999", "1 2"])
    assert.throws(() => parseNumber(typed), /not a number/);
});

test("text with no visible character counts as empty", () => {
  assert.deepEqual(["\u200b\u200d", " \u3164", "\ufe0f", " 👩‍👧 "].map(visibleText), ["", "", "", "👩‍👧"]);
});

test("plots keep the future through a rewind, and drop it when the room steps or plays on", () => {
  const ticksAfter = (...moves) => {
    let [samples, previous] = [[], undefined];
    for (const [tick, isPaused] of [[10], [20], [30], [40], ...moves]) {
      samples = withSample(samples, previous, { tick }, isPaused);
      previous = { tick };
    }
    return samples.map(({ tick }) => tick);
  };
  assert.deepEqual(ticksAfter([15, true], [35, true]), [10, 15, 20, 30, 35, 40]);
  assert.deepEqual(ticksAfter([15, true], [16, true]), [10, 15, 16]);
  assert.deepEqual(ticksAfter([15, true], [19, false]), [10, 15, 19]);
  assert.deepEqual(ticksAfter([5000, false]), [5000]);
});
