import { clamp, type Point } from "../../geometry.ts";
import type { Batch } from "../batch/batch.ts";
import { mix, type Rgb, shiftHue, WHITE } from "../color.ts";
import type { ShellOptions } from "./shells.ts";

/** The radius of a star of size 1, in burst radii. */
const STAR_RADIUS = 0.016;
/** Seconds of a star's path that one straight piece of its trail may stand for. */
const MAX_PIECE_TIME = 0.27;

interface Star {
  /** Where drag would bring it to rest, with no gravity. */
  x: number;
  y: number;
  life: number;
  color: Rgb;
  /** From 0 to 1. Stars twinkle out of step, so a burst never flashes as a whole. */
  phase: number;
}

/** Stars that leave one place at one time. Their paths are in closed form, so any moment can be drawn. */
export interface StarGroup {
  stars: Star[];
  origin: Point;
  delay: number;
  life: number;
  /** False for stars that end by splitting, all at once and at full brightness. */
  burnsOut: boolean;
  /** The fraction of its speed that a star loses per second. */
  drag: number;
  /** The speed at which stars end up falling. */
  sink: number;
  /** How many seconds of its path a star's trail shows. */
  trail: number;
  trailColor?: Rgb;
  size: number;
  /** From 0, steady, to 1, blinking fully off. */
  twinkle: number;
  /** How much its stars are whitened, from 0 to 1. */
  heat: number;
}

export function starGroup({ random, color }: ShellOptions, targets: Point[], style: Partial<StarGroup>): StarGroup {
  const { life = 2.5, burnsOut = true } = style;
  const stars = targets.map(([x, y]) => ({
    x,
    y,
    life: burnsOut ? life * random(0.75, 1) : life,
    color: shiftHue(color, random(-0.03, 0.03)),
    phase: random(),
  }));
  return {
    stars,
    origin: [0, 0],
    delay: 0,
    life,
    burnsOut,
    drag: 2.8,
    sink: 0.2,
    trail: 0.3,
    size: 1.1,
    twinkle: 0,
    heat: 1,
    ...style,
  };
}

/** How far a group's stars have spread, from 0 to 1, and how far they have fallen. */
function progress({ drag, sink }: StarGroup, age: number): [spread: number, fall: number] {
  const spread = 1 - Math.exp(-drag * age);
  return [spread, sink * (age - spread / drag)];
}

export function starPosition(group: StarGroup, star: Star, age: number): Point {
  const [spread, fall] = progress(group, age);
  return [group.origin[0] + star.x * spread, group.origin[1] + star.y * spread - fall];
}

/** Where and how to draw a burst. */
export interface Burst {
  at: Point;
  radius: number;
  age: number;
  /** The most straight pieces to spend on a trail. */
  detail: number;
  /** The fraction of the stars to draw, which falls when the sky is very full. */
  density: number;
  /** Stars are finer in a full sky, which would otherwise blur into white. */
  starSize: number;
  /** No twinkling. */
  reducedMotion: boolean;
}

export function drawStars(lights: Batch, group: StarGroup, burst: Burst): void {
  const age = burst.age - group.delay;
  if (age <= 0 || age > group.life) return;
  const { at, radius } = burst;
  const size = group.size * burst.starSize * STAR_RADIUS * radius;
  const pieces = Math.min(burst.detail, Math.ceil(group.trail * 6));
  // With few pieces to spend, a trail is cut short before it would show corners.
  const trail = Math.min(group.trail, pieces * MAX_PIECE_TIME, age * 0.92);
  // The group's centre and spread now, then at moments further and further back along the trails.
  const x = at[0] + group.origin[0] * radius;
  const moments = Array.from({ length: pieces + 1 }, (_, piece) => {
    const [spread, fall] = progress(group, age - (trail * piece) / (pieces || 1));
    return { y: at[1] + (group.origin[1] - fall) * radius, spread: spread * radius };
  });
  // Stars start dim, since hundreds on one spot would otherwise be a white flash.
  const fadeIn = clamp(0.15 + age * 5, 0, 1);
  const heat = group.heat * (0.25 + 0.5 * Math.exp(-age * 3));
  const twinkle = burst.reducedMotion ? 0 : group.twinkle * clamp(age * 2 - 0.5, 0, 1);
  for (const star of group.stars) {
    const left = group.burnsOut ? Math.min(1, 2.8 * (1 - age / star.life)) : 1;
    if (left <= 0 || star.phase > burst.density) continue;
    const blink = (age * (1.8 + star.phase) + star.phase * 7) % 1 < 0.4 ? 1 : 1 - twinkle;
    const [headX, headY] = [x + star.x * moments[0].spread, moments[0].y + star.y * moments[0].spread];
    lights.disc(headX, headY, size * (0.6 + 0.4 * left), mix(star.color, WHITE, heat * left), fadeIn * left * blink);
    for (let piece = 0; piece < pieces; piece++) {
      const [from, to] = [moments[piece], moments[piece + 1]];
      const fade = 1 - (piece + 0.5) / pieces;
      lights.streak(
        x + star.x * from.spread,
        from.y + star.y * from.spread,
        x + star.x * to.spread,
        to.y + star.y * to.spread,
        size * 0.3,
        group.trailColor ?? star.color,
        0.85 * fadeIn * left * fade,
      );
    }
  }
}
