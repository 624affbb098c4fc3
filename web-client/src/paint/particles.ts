// An emitter's particles, each worked out in closed form from its number and the time.

import type { EmitterProp, Spray } from "../generated/protocol.ts";
import { lerp, type Point, TICKS_PER_SECOND } from "../geometry.ts";
import { memo } from "../memo.ts";
import type { Points } from "../snapshot/frame.ts";
import { along, rgb } from "./color.ts";
import type { Painting } from "./painting.ts";
import { noise } from "./random.ts";
import { secondsOf, windRun } from "./weather/wind.ts";

/** Ticks between the samples of an emitter's path. */
const SAMPLE_TICKS = 4;
/** How long a particle lasts once it has splashed, and the most of its speed that it keeps. */
const SPLASH_SECONDS = 0.55;
const SPLASH_SPEED = 0.42;
/** The share of its life in which a particle of a steady spray fades in, so that none pops into sight. */
const FADE_IN = 0.08;
/** Per second. The closed form divides by the drag. */
const LEAST_DRAG = 0.001;

const colorsOf = memo(({ colors }: Spray) => colors.map(rgb));

/** Where an emitter has been, and what its jet hit from there. */
export class Path {
  readonly #points: Points;
  readonly #samples: number;
  readonly #now: number;

  constructor(prop: EmitterProp, points: Points, now: number) {
    this.#points = points;
    this.#samples = points.x.length / (prop.splashes ? 2 : 1);
    this.#now = now;
  }

  at(tick: number): Point {
    const sample = Math.ceil(tick / SAMPLE_TICKS);
    const since = (sample - 1) * SAMPLE_TICKS;
    const share = (tick - since) / Math.min(SAMPLE_TICKS, this.#now - since);
    const [from, to, { x, y }] = [this.#slot(sample - 1), this.#slot(sample), this.#points];
    return [lerp(x[from], x[to], share), lerp(y[from], y[to], share)];
  }

  /** The seconds that what left at `tick` flew before it hit something, and the angle of that surface's normal. */
  hit(tick: number): Point {
    const slot = this.#samples + this.#slot(Math.floor(tick / SAMPLE_TICKS));
    return [this.#points.x[slot], this.#points.y[slot]];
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

export function paintSpray(prop: EmitterProp, spray: Spray, seed: number, path: Path, painting: Painting): void {
  const { picture, stage, calm } = painting;
  const [marks, colors] = [spray.glow ? painting.lights : painting.discs, colorsOf(spray)];
  const [drag, seconds] = [Math.max(LEAST_DRAG, spray.drag), secondsOf(picture)];
  const runNow = windRun(picture, seconds);
  const splashes = prop.splashes && spray === prop.sprays[0];
  const hasFloor = stage.boundary === "bounce";

  forEachBirth(prop, spray, picture.tick, (number, born) => {
    let draws = 0;
    const within = (least: number, greatest: number) => lerp(least, greatest, noise(seed + draws++, number));
    const age = (picture.tick - born) / TICKS_PER_SECOND;
    const share = age / within(...spray.life);
    if (share >= 1 || (calm && number % 2)) return;

    const [flight, normal] = splashes ? path.hit(born) : [age, 0];
    const [flown, splashed] = [Math.min(age, flight), Math.max(0, age - flight)];
    if (splashed > SPLASH_SECONDS) return;

    const [heading, speed] = [spray.angle + within(-spray.spread, spray.spread), within(...spray.speed)];
    // Two draws crowd the middle of the mouth, which gives a flame its point.
    const mouth = (within(-0.5, 0.5) + within(-0.5, 0.5)) * spray.width * 0.5;
    const sway = spray.swirl * age * share * eddy(seconds - age * 0.6, seed);
    const coasted = (1 - Math.exp(-drag * flown)) / drag;
    const gusting = (runNow - windRun(picture, seconds - age)) / age;
    const [bounce, rebound] = [normal + within(-1.35, 1.35), within(0.1, SPLASH_SPEED) * speed * splashed];
    const place = (axis: 0 | 1, start: number, of: (angle: number) => number) => {
      const gravity = stage.gravity[axis] * spray.gravity_scale;
      const acceleration = gravity + within(spray.acceleration[0][axis], spray.acceleration[1][axis]);
      const terminal = acceleration / drag + stage.wind[axis] * gusting;
      const flying = of(heading) * speed * coasted + terminal * (flown - coasted);
      const splash = of(bounce) * rebound + 0.5 * gravity * splashed * splashed;
      return start + of(spray.angle - Math.PI / 2) * (mouth + sway) + flying + splash;
    };
    const start = path.at(born);
    const [x, y] = [place(0, start[0], Math.cos), place(1, start[1], Math.sin)];
    if (hasFloor && y < 0) return;

    const radius = within(...spray.radius) * (1 - within(...spray.shrink) * share) * (splashed > 0 ? 0.7 : 1);
    const fading = (1 - within(...spray.fade) * share) * (1 - splashed / SPLASH_SECONDS);
    const entering = prop.every || splashes ? 1 : Math.min(1, share / FADE_IN);
    marks.disc(x, y, radius, along(colors, share), spray.opacity * fading * entering);
  });
}

/** From -1 to 1. Particles that left together sway together, so a plume snakes instead of blurring. */
const eddy = (seconds: number, seed: number) =>
  0.6 * Math.sin(seconds * 5.3 + seed) + 0.4 * Math.sin(seconds * 11.9 + seed * 2);
