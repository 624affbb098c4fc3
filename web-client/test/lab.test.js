// What the Lab reads from its fields, and keeps for its plots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { merged } from "../src/ui/lab/history.ts";
import { divisions } from "../src/ui/lab/numbers.ts";
import { BODY_QUANTITIES, MASS, toCsv } from "../src/ui/lab/quantities.ts";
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

test("samples are joined across a rewind, and dropped at a gap or on another branch", () => {
  const stretch = (after, until, branch = 0) => {
    const samples = Array.from({ length: until - after }, (_, i) => ({ totals: { tick: after + 1 + i } }));
    return { branch, after, until, samples };
  };
  const known = stretch(10, 20);
  assert.deepEqual(merged(known, stretch(18, 25)), stretch(10, 25));
  assert.deepEqual(merged(known, stretch(15, 15)), known);
  assert.deepEqual(merged(known, stretch(2, 12)), stretch(2, 20));
  assert.deepEqual(merged(known, stretch(21, 25)), stretch(21, 25));
  assert.deepEqual(merged(known, stretch(15, 16, 1)), stretch(15, 16, 1));
});

test("a graph's CSV has units, and leaves blank what is not known", () => {
  const sample = (tick, speed) => ({ totals: { tick }, body: speed && { velocity: [speed, 0], mass: 2 } });
  const acceleration = BODY_QUANTITIES.find(({ name }) => name === "Acceleration");
  assert.equal(
    toCsv([sample(30), sample(60, 1), sample(90, 3)], [acceleration, MASS]),
    "Time (s),Acceleration x (m/s^2),Acceleration y (m/s^2),Mass (kg)\n0.5,,,\n1,,,2\n1.5,4,0,2\n",
  );
});

test("an axis is marked at round numbers", () => {
  assert.deepEqual(divisions(-0.13, 0.34, 5), [-0.1, 0, 0.1, 0.2, 0.3]);
  assert.deepEqual(divisions(990, 1090, 2), [1000, 1050]);
});
