// What the viewer works out for itself: particles, rain and snow.

import assert from "node:assert/strict";
import { test } from "node:test";
import { InterpolatedFrame } from "../src/motion/interpolated-frame.ts";
import { EmitterPath, paintSpray } from "../src/paint/particles.ts";
import { paintRain } from "../src/paint/weather/rain.ts";
import { paintFlakes } from "../src/paint/weather/snow.ts";

/** Runs a painter at a tick, in a room with a 10 m shelf whose top is at [16, 8], and returns its marks. */
function paint(tick, painter, wind = [0, 0]) {
  const shelf = {
    size: [32, 18],
    ids: Uint32Array.of(0),
    looks: [{ shape: { box: [10, 1] } }],
    x: Float32Array.of(16),
    y: Float32Array.of(7.5),
    angle: Float32Array.of(0),
    props: new Map(),
    points: new Map(),
    grids: new Map(),
  };
  const [discs, streaks] = [[], []];
  const marks = {
    disc: (x, y, radius, _, opacity) => opacity > 0 && discs.push({ x, y, radius, opacity }),
    streak: (x, y, endX, endY) => streaks.push({ x, y, slant: (endX - x) / (endY - y) }),
  };
  const scene = { wind, gravity: [0, -10], boundary: "bounce" };
  painter({
    frame: new InterpolatedFrame(shelf, shelf, 1, tick),
    scene,
    discs: marks,
    lights: marks,
    reducedMotion: false,
  });
  return { discs, streaks };
}

const isSheltered = ({ x, y }) => Math.abs(x - 16) < 4 && y < 7.9;

test("rain splashes on the ground and on a body, and none falls under it", () => {
  const { streaks, discs: splashes } = paint(500, (painting) => paintRain(1, painting));
  assert.equal([...streaks, ...splashes].filter(isSheltered).length, 0);
  assert.ok(splashes.every(({ y }) => y < 0.6 || (y > 7 && y < 8.6)));
  assert.ok(splashes.some(({ y }) => y > 8) && splashes.some(({ y }) => y < 0.6));
  assert.ok(paint(500, (painting) => paintRain(0.3, painting)).streaks.length < streaks.length / 3);
});

test("rain splashes on cloth, and falls through where it is cut", () => {
  const under = (broken) => {
    const { streaks, discs } = paint(500, (painting) => {
      painting.frame.props.set(1, { type: "cloth", knots: [2, 1] });
      painting.frame.points.set(1, { x: Float32Array.of(1, 9, 0, 0), y: Float32Array.of(12, 12, broken, 0) });
      paintRain(1, painting);
    });
    const isBetweenKnots = ({ x }) => x > 2 && x < 8;
    return [
      streaks.filter(isBetweenKnots).some(({ y }) => y < 11.9),
      discs.filter(isBetweenKnots).some(({ y }) => y > 12),
    ];
  };
  assert.deepEqual(under(0), [false, true]);
  assert.deepEqual(under(1), [true, false]);
});

test("rain leans with the wind", () => {
  const { streaks } = paint(500, (painting) => paintRain(1, painting), [5, 0]);
  assert.ok(streaks.length > 1000 && streaks.every(({ slant }) => slant < -0.2));
});

test("the wind carries flakes, and the near ones stop at a body", () => {
  const flakes = (tick, wind) => paint(tick, (painting) => paintFlakes(1, true, painting), wind).discs;
  assert.equal(flakes(500).filter(isSheltered).length, 0);
  const later = new Map(flakes(506, [6, 0]).map((flake) => [flake.radius, flake.x]));
  const moves = flakes(500, [6, 0]).map(({ x, radius }) => later.get(radius) - x);
  assert.ok(moves.filter((move) => move > 0.3 && move < 0.7).length > 0.9 * moves.length);
});

const SPRAY = {
  rate: 60,
  life: [1, 1],
  radius: [0.2, 0.2],
  colors: ["#ffffff"],
  speed: [10, 10],
  angle: 0,
  spread: 0,
  width: 0,
  acceleration: [
    [0, 0],
    [0, 0],
  ],
  gravity_scale: 1,
  drag: 0,
  swirl: 0,
  opacity: 1,
  fade: [1, 1],
  shrink: [0.5, 0.5],
};

function particles(tick, runs) {
  const prop = { sprays: [SPRAY], runs, splashes: false };
  const ring = { x: new Float32Array(23).fill(2), y: new Float32Array(23).fill(12) };
  return paint(tick, (painting) => paintSpray(prop, SPRAY, 0, new EmitterPath(prop, ring, tick), painting)).discs;
}

test("particles fly on a parabola at the emitter's rate, fading and shrinking", () => {
  const alive = particles(600.5, [[0, null]]);
  assert.equal(alive.length, 60);
  for (const { x, y, radius, opacity } of alive) {
    const age = (x - 2) / 10;
    assert.ok(Math.abs(y - (12 - 5 * age * age)) < 0.01 && Math.abs(radius - 0.2 * (1 - age / 2)) < 0.001);
    assert.ok(age < 0.1 || Math.abs(opacity - (1 - age)) < 0.001);
  }
});

test("a stopped emitter's particles live out their lives", () => {
  assert.equal(particles(630.5, [[0, 600]]).length, 29);
  assert.equal(particles(661, [[0, 600]]).length, 0);
});
