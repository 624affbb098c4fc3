// One's own avatar, drawn against a model of a server that is 12 ticks away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { AvatarPrediction } from "../src/motion/avatar-prediction.ts";
import { InterpolatedFrame } from "../src/motion/interpolated-frame.ts";

const DELAY = 12;
const [FLOOR, WALL] = [0.5, 7.5];
const BALL = { steer: { ball: 42 }, drag: 5.5, gravity_scale: 0 };
const RUNNER = { steer: { run: { speed: 9, jump: 13 } }, drag: 0, gravity_scale: 1 };

/** Plays a list of `[tick, keys]`, and returns the drawn and the server's position at each tick. */
function play(handling, changes, wall = {}) {
  const prediction = new AvatarPrediction();
  const props = new Map([
    [1, { type: "stage", boundary: "bounce", gravity: [0, -30] }],
    [2, { type: "player", id: 1, avatar: 1, handling }],
  ]);
  const looks = [
    { shape: { segment: { from: [0, -9], to: [0, 9] } }, fixed: true, ...wall },
    { shape: { circle: 0.5 } },
  ];
  let [x, y, vx, vy, down] = [2, FLOOR, 0, 0, []];
  return Array.from({ length: 240 }, (_, tick) => {
    for (const [seq, [at, keys]] of changes.entries()) {
      if (at === tick) prediction.pressed(keys, seq, (tick * 1000) / 60);
      if (at + DELAY === tick) prediction.applied(seq, tick + 1);
      if (at + DELAY === tick) down = keys;
    }
    vx += ((down.includes("right") ? 42 : 0) - handling.drag * vx) / 60;
    vy = y > FLOOR ? vy - 30 / 60 : down.includes("up") ? 13 : 0;
    [x, y] = [Math.min(x + vx / 60, wall.ignores ? 99 : WALL), Math.max(y + vy / 60, FLOOR)];
    const [xs, ys] = [Float32Array.of(8, x), Float32Array.of(9, y)];
    const sent = {
      size: [32, 18],
      ids: Uint32Array.of(0, 1),
      looks,
      x: xs,
      y: ys,
      angle: new Float32Array(2),
      props,
      points: new Map(),
      grids: new Map(),
    };
    const frame = new InterpolatedFrame(sent, sent, 1, tick);
    prediction.apply(frame, 1, (tick * 1000) / 60, false);
    return { drawn: frame.body(1).position, server: [x, y] };
  });
}

const steps = (path, axis) => path.slice(1).map(({ drawn }, i) => drawn[axis] - path[i].drawn[axis]);

function assertSettles(path) {
  const { drawn, server } = path.at(-1);
  assert.ok(Math.hypot(drawn[0] - server[0], drawn[1] - server[1]) < 0.005);
}

test("it moves and stops at once, never goes back or jumps, and ends where the server has it", () => {
  const path = play(
    BALL,
    [
      [10, ["right"]],
      [70, []],
    ],
    { ignores: 1 },
  );
  const moves = steps(path, 0);
  assert.ok(path[12].drawn[0] > 2.04 && path[21].server[0] === 2);
  assert.ok(moves[74] < 0.7 * moves[68]);
  assert.ok(moves.every((move, i) => move > -0.001 && Math.abs(move - (moves[i - 1] ?? 0)) < 0.02));
  assert.ok(path.at(-1).drawn[0] > 9);
  assertSettles(path);
});

test("it stops at a wall of no thickness, and stays there when the key is let go", () => {
  for (const release of [40, 55, 60, 65, 120]) {
    const path = play(BALL, [
      [10, ["right"]],
      [release, []],
    ]);
    assert.ok(Math.max(...path.map(({ drawn }) => drawn[0])) < WALL + 0.01, `at ${release}`);
    assert.ok(Math.min(...steps(path, 0)) > -0.02, `at ${release}`);
    assertSettles(path);
  }
});

test("a jump starts at once, and is one arc that is no higher than the server's", () => {
  const path = play(RUNNER, [
    [10, ["up"]],
    [16, []],
  ]);
  const [rises, top] = [steps(path, 1), (key) => Math.max(...path.map((at) => at[key][1]))];
  assert.ok(path[12].drawn[1] > FLOOR + 0.4 && top("drawn") < top("server") + 0.3);
  assert.equal(rises.filter((rise, i) => rise > 0.005 && !(rises[i - 1] > 0.005)).length, 1);
  assertSettles(path);
});
