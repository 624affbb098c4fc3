// An emitter's particles, each worked out in closed form from its number and the time.

import { EMITTER_SAMPLE_TICKS } from "../generated/constants.ts";
import type { EmitterProp, Spray } from "../generated/protocol.ts";
import { lerp, type Point, TICKS_PER_SECOND } from "../geometry.ts";
import { memo } from "../memo.ts";
import type { Points } from "../snapshot/frame.ts";
import { type EmitterHistory, emitterHistory } from "../snapshot/prop-data.ts";
import { along, rgb } from "./color.ts";
import type { Painting } from "./painting.ts";
import { noise } from "./random.ts";
import { gustsOf, secondsOf, windDistance } from "./weather/wind.ts";

/** How long a particle lasts once it has splashed, the fraction of its speed that it keeps, and its radians of scatter. */
const SPLASH_SECONDS = 0.55;
const SPLASH_SPEED = [0.1, 0.42];
const SPLASH_SPREAD = 1.35;
/** The fraction of its life in which a particle of a steady spray fades in, so that none pops into sight. */
const FADE_IN = 0.08;
/** Per second. The closed form divides by the drag. */
const MIN_DRAG = 0.001;

const colorsOf = memo(({ colors }: Spray) => colors.map(rgb));

/** Where an emitter has been, and what its jet hit from there. */
export class EmitterPath {
  readonly #history: EmitterHistory;
  readonly #samples: number;
  readonly #now: number;

  constructor(prop: EmitterProp, points: Points, now: number) {
    this.#history = emitterHistory(prop, points);
    this.#samples = this.#history.path.x.length;
    this.#now = now;
  }

  at(tick: number): Point {
    const sample = Math.ceil(tick / EMITTER_SAMPLE_TICKS);
    const since = (sample - 1) * EMITTER_SAMPLE_TICKS;
    const fraction = (tick - since) / Math.min(EMITTER_SAMPLE_TICKS, this.#now - since);
    const from = this.#slot(sample - 1);
    const to = this.#slot(sample);
    const { x, y } = this.#history.path;
    return [lerp(x[from], x[to], fraction), lerp(y[from], y[to], fraction)];
  }

  /** The seconds that what left at `tick` flew before it hit something. */
  flightFrom(tick: number): number {
    return this.#history.flightTime[this.#slot(Math.floor(tick / EMITTER_SAMPLE_TICKS))];
  }

  /** The angle of the normal of the surface that it hit. */
  normalFrom(tick: number): number {
    return this.#history.normalAngle[this.#slot(Math.floor(tick / EMITTER_SAMPLE_TICKS))];
  }

  #slot(sample: number): number {
    return sample - Math.floor(sample / this.#samples) * this.#samples;
  }
}

/** Calls `visit` with the number and the birth tick of each particle that may be alive. */
function forEachBirth(
  prop: EmitterProp,
  spray: Spray,
  now: number,
  visit: (number: number, born: number) => void,
): void {
  const interval = prop.every ?? TICKS_PER_SECOND / spray.rate;
  const together = prop.every ? Math.ceil(spray.rate) : 1;
  for (const [began, ended] of prop.runs) {
    const first = Math.max(0, Math.ceil((now - spray.life[1] * TICKS_PER_SECOND - began) / interval));
    for (let birth = first; began + birth * interval < Math.min(now, ended ?? now); birth++) {
      for (let each = 0; each < together; each++) visit(began + birth * together + each, began + birth * interval);
    }
  }
}

/** What a particle draws at random. Each has a seed of its own, counted from its spray's. */
const DRAW = {
  life: 0,
  heading: 1,
  speed: 2,
  mouth: 3,
  lip: 4,
  bounce: 5,
  rebound: 6,
  pushX: 7,
  pushY: 8,
  radius: 9,
  shrink: 10,
  fade: 11,
};

export function paintSpray(prop: EmitterProp, spray: Spray, seed: number, path: EmitterPath, painting: Painting): void {
  const { frame, scene, reducedMotion } = painting;
  const [marks, colors] = [spray.glow ? painting.lights : painting.discs, colorsOf(spray)];
  const [drag, seconds, gusts] = [Math.max(MIN_DRAG, spray.drag), secondsOf(frame), gustsOf(frame)];
  const runNow = windDistance(gusts, seconds);
  const splashes = prop.splashes && spray === prop.sprays[0];
  const hasFloor = scene.boundary === "bounce";
  const [gravityX, gravityY] = scene.gravity.map((pull) => pull * spray.gravity_scale);
  const [pushX, pushY] = [0, 1].map((axis) => spray.acceleration.map((push) => push[axis]));
  const [acrossX, acrossY] = [Math.sin(spray.angle), -Math.cos(spray.angle)];

  forEachBirth(prop, spray, frame.tick, (number, born) => {
    const age = (frame.tick - born) / TICKS_PER_SECOND;
    const fraction = age / noiseIn(spray.life, seed + DRAW.life, number);
    if (fraction >= 1 || (reducedMotion && number % 2)) return;
    const flown = splashes ? Math.min(age, path.flightFrom(born)) : age;
    const splashed = age - flown;
    if (splashed > SPLASH_SECONDS) return;

    const heading = spray.angle + spray.spread * signedNoise(seed + DRAW.heading, number);
    const speed = noiseIn(spray.speed, seed + DRAW.speed, number);
    // The sum of two random numbers favours the middle of the nozzle, which gives a flame its point.
    const mouth = ((signedNoise(seed + DRAW.mouth, number) + signedNoise(seed + DRAW.lip, number)) * spray.width) / 4;
    const aside = mouth + (spray.swirl && spray.swirl * age * fraction * eddy(seconds - age * 0.6, seed));
    const coasted = (1 - Math.exp(-drag * flown)) / drag;
    const gusting = (runNow - windDistance(gusts, seconds - age)) / age;
    const terminalX = (gravityX + noiseIn(pushX, seed + DRAW.pushX, number)) / drag + scene.wind[0] * gusting;
    const terminalY = (gravityY + noiseIn(pushY, seed + DRAW.pushY, number)) / drag + scene.wind[1] * gusting;
    const start = path.at(born);
    let x = start[0] + acrossX * aside + Math.cos(heading) * speed * coasted + terminalX * (flown - coasted);
    let y = start[1] + acrossY * aside + Math.sin(heading) * speed * coasted + terminalY * (flown - coasted);
    if (splashed > 0) {
      const bounce = path.normalFrom(born) + SPLASH_SPREAD * signedNoise(seed + DRAW.bounce, number);
      const rebound = noiseIn(SPLASH_SPEED, seed + DRAW.rebound, number) * speed;
      x += (Math.cos(bounce) * rebound + 0.5 * gravityX * splashed) * splashed;
      y += (Math.sin(bounce) * rebound + 0.5 * gravityY * splashed) * splashed;
    }
    if (hasFloor && y < 0) return;

    const shrinking = (1 - noiseIn(spray.shrink, seed + DRAW.shrink, number) * fraction) * (splashed > 0 ? 0.7 : 1);
    const fading = (1 - noiseIn(spray.fade, seed + DRAW.fade, number) * fraction) * (1 - splashed / SPLASH_SECONDS);
    const entering = prop.every || splashes ? 1 : Math.min(1, fraction / FADE_IN);
    const radius = noiseIn(spray.radius, seed + DRAW.radius, number) * shrinking;
    marks.disc(x, y, radius, along(colors, fraction), spray.opacity * fading * entering);
  });
}

const noiseIn = (range: readonly number[], seed: number, number: number) =>
  lerp(range[0], range[1], noise(seed, number));
const signedNoise = (seed: number, number: number) => 2 * noise(seed, number) - 1;

/** From -1 to 1. Particles that left together sway together, so a plume snakes instead of blurring. */
const eddy = (seconds: number, seed: number) =>
  0.6 * Math.sin(seconds * 5.3 + seed) + 0.4 * Math.sin(seconds * 11.9 + seed * 2);
