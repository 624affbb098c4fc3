import type { Picture, Shell } from "../../generated/protocol.ts";
import { type Point, rotate, TAU } from "../../geometry.ts";
import { css, mix, type Rgb, shiftHue, WHITE } from "../color.ts";
import type { Random } from "../random.ts";
import { drawText } from "../text-bitmap.ts";
import { starsIn } from "./picture.ts";
import { type StarGroup, starGroup, starPosition } from "./stars.ts";

const GOLD = 0xffb545;
const SILVER = 0xe4ecff;
/** The longer side of a picture, in burst radii. One of fewer cells than this is smaller, so that its stars stay stars. */
const PICTURE_SIDE = 2.2;
const MIN_PICTURE_CELLS = 24;

/** The inputs from which a shell's stars are generated. */
export interface ShellOptions {
  random: Random;
  color: Rgb;
  text: string;
  picture?: Picture | null;
}

const many = <T>(count: number, make: (fraction: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i / count));

/** Points spread evenly over a sphere and seen from the side, so that they crowd at the rim as real stars do. */
function sphere(random: Random, count: number, radius = 1): Point[] {
  const twist = random(0, TAU);
  const goldenAngle = TAU * 0.381966;
  return many(count, (fraction) => {
    const depth = 1 - fraction;
    const reach = radius * Math.sqrt(1 - depth * depth) * random(0.93, 1.04);
    return rotate([reach, 0], twist + fraction * count * goldenAngle + random(-0.1, 0.1));
  });
}

const fan = (random: Random, count: number, width: number, radius: number) =>
  many(count, (fraction) => rotate([0, radius * random(0.55, 1)], (fraction - 0.5) * width));

/** Each shell, as groups of stars. Lengths are in burst radii and times in seconds. */
export const SHELLS: Record<Shell, (options: ShellOptions) => StarGroup[]> = {
  peony: (options) => [
    starGroup(options, sphere(options.random, 190), { trail: 0.3, size: 1.7, life: 2.6 }),
    starGroup({ ...options, color: shiftHue(options.color, 0.13) }, sphere(options.random, 60, 0.45), {
      trail: 0.1,
      life: 1.7,
    }),
  ],

  chrysanthemum: (options) => [
    starGroup(options, sphere(options.random, 170, 1.15), {
      trail: 1.1,
      life: 2.5,
      drag: 2.2,
      trailColor: mix(GOLD, options.color, 0.4),
    }),
  ],

  willow: (options) => [
    starGroup({ ...options, color: mix(GOLD, options.color, 0.2) }, sphere(options.random, 120), {
      trail: 2.6,
      life: 4.4,
      drag: 1.9,
      sink: 0.42,
      size: 0.7,
      twinkle: 0.4,
    }),
  ],

  palm(options) {
    const fronds = many(9, (fraction) => rotate([0, options.random(1.1, 1.4)], (fraction - 0.45) * 4.9));
    const strands = fronds.flatMap(([x, y]) =>
      many(6, (): Point => [x + options.random(-0.035, 0.035), y + options.random(-0.035, 0.035)]),
    );
    return [
      starGroup(options, strands, {
        trail: 1.7,
        life: 2.6,
        drag: 1.6,
        sink: 0.5,
        size: 1.5,
        trailColor: mix(GOLD, options.color, 0.25),
      }),
      starGroup(options, sphere(options.random, 50, 0.22), { twinkle: 1, life: 1.8, trail: 0 }),
    ];
  },

  ring(options) {
    const [tilt, squash] = [options.random(-0.6, 0.6), options.random(0.35, 0.6)];
    const hoop = (count: number, radius: number) =>
      many(count, (fraction) =>
        rotate([Math.cos(fraction * TAU) * radius, Math.sin(fraction * TAU) * radius * squash], tilt),
      );
    return [
      starGroup(options, hoop(80, 1.25), { trail: 0.2, size: 1.7, sink: 0.08 }),
      starGroup({ ...options, color: shiftHue(options.color, 0.12) }, hoop(56, 0.95), { trail: 0.1, sink: 0.08 }),
      starGroup({ ...options, color: SILVER }, sphere(options.random, 40, 0.22), { trail: 0.1, life: 1.6, sink: 0.08 }),
    ];
  },

  crossette(options) {
    const split = 0.8;
    const parents = starGroup(options, sphere(options.random, 24, 1.2), {
      trail: 0.5,
      life: split,
      burnsOut: false,
      drag: 1.9,
      size: 1.6,
      trailColor: GOLD,
    });
    const crosses = parents.stars.map((star) => {
      const turn = options.random(0, TAU);
      const arms = many(4, (fraction) => rotate([0.33, 0], turn + fraction * TAU));
      return starGroup(options, arms, {
        origin: starPosition(parents, star, split),
        delay: split,
        trail: 0.8,
        life: 1.4,
        size: 1.3,
      });
    });
    return [parents, ...crosses];
  },

  crackle(options) {
    const parents = starGroup(options, sphere(options.random, 70), { trail: 0.4, life: 1.3, size: 0.9 });
    const pops = parents.stars.map((star) => {
      const delay = options.random(0.8, 2);
      const style = { origin: starPosition(parents, star, delay), delay, trail: 0.1, life: 0.55, drag: 9, size: 0.8 };
      return starGroup({ ...options, color: mix(GOLD, WHITE, 0.5) }, sphere(options.random, 12, 0.13), style);
    });
    return [parents, ...pops];
  },

  strobe: (options) => [
    starGroup(
      { ...options, color: mix(options.color, SILVER, 0.6) },
      many(220, () => rotate([1.1 * Math.sqrt(options.random()), 0], options.random(0, TAU))),
      { trail: 0, life: 3.8, twinkle: 1, size: 1.9, sink: 0.13 },
    ),
  ],

  horsetail: (options) => [
    starGroup(options, fan(options.random, 110, 1.9, 1.15), {
      trail: 1.5,
      life: 3.4,
      drag: 1.3,
      sink: 1.05,
      size: 0.8,
      twinkle: 0.5,
      trailColor: mix(SILVER, options.color, 0.5),
    }),
  ],

  comet(options) {
    const flights = many(3, (fraction) => rotate([0, options.random(2, 2.4)], (fraction - 1 / 3) * 2.6 + 0.3));
    const heads = starGroup(options, flights, { trail: 1.4, life: 2.8, drag: 0.9, sink: 1.7, size: 4.5 });
    const dust = heads.stars.flatMap((star) =>
      many(32, (fraction) => {
        const delay = 2 * fraction ** 1.2;
        const style = { origin: starPosition(heads, star, delay), delay, trail: 0, life: 1.3, size: 0.8, twinkle: 0.7 };
        return starGroup({ ...options, color: mix(GOLD, options.color, 0.3) }, sphere(options.random, 5, 0.1), style);
      }),
    );
    return [heads, ...dust];
  },

  heart(options) {
    const outline = (count: number, radius: number) =>
      many(count, (fraction): Point => {
        const cos = (times: number) => Math.cos(times * fraction * TAU);
        return [
          radius * Math.sin(fraction * TAU) ** 3,
          (radius * (13 * cos(1) - 5 * cos(2) - 2 * cos(3) - cos(4))) / 16,
        ];
      });
    const style = { trail: 0.14, life: 2.6, drag: 3.4, sink: 0.07 };
    return [
      starGroup(options, outline(110, 1), { ...style, size: 1.6 }),
      starGroup({ ...options, color: mix(options.color, WHITE, 0.4) }, outline(60, 0.62), style),
    ];
  },

  picture(options) {
    const rows = options.picture ?? [];
    const cell = PICTURE_SIDE / Math.max(MIN_PICTURE_CELLS, rows.length, (rows[0]?.length ?? 0) / 3);
    const style = { trail: 0, life: 4.5, drag: 5, sink: 0.04, size: cell * 30, twinkle: 0.15, heat: 0 };
    const stars = starsIn(rows).map(({ x, y, color }) => ({
      x: x * cell,
      y: y * cell,
      life: style.life * options.random(0.8, 1),
      color,
      phase: options.random(),
    }));
    return [{ ...starGroup(options, [], style), stars }];
  },

  text(options) {
    const words = options.text || "★";
    // Each pixel is a star. A few characters can have more each, which an emoji needs, and many must have fewer.
    const size = words.length > 24 ? 18 : words.length > 8 ? 22 : 28;
    const context = drawText(words, { size, maxWidth: 200, weight: 500, color: css(mix(options.color, WHITE, 0.2)) });
    const { data, width, height } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    const cell = Math.min(1.1 / size, 4.4 / width);
    const group = starGroup(options, [], {
      trail: 0,
      life: 4,
      drag: 5,
      sink: 0.05,
      size: cell * 36,
      twinkle: 0.2,
      heat: 0,
    });
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [red, green, blue, alpha] = data.subarray(pixel * 4, pixel * 4 + 4);
      if (alpha < 64) continue;
      group.stars.push({
        x: ((pixel % width) - width / 2) * cell,
        y: (height / 2 - Math.floor(pixel / width)) * cell,
        life: group.life * options.random(0.75, 1),
        color: mix(0, (red << 16) | (green << 8) | blue, alpha / 255),
        phase: options.random(),
      });
    }
    return [group];
  },
};
