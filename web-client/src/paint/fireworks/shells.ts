import type { Shell } from "../../generated/protocol.ts";
import { type Point, rotate, TURN } from "../../geometry.ts";
import { mix, type Rgb, shiftHue, WHITE } from "../color.ts";
import type { Random } from "../random.ts";
import { textBitmap } from "../text-bitmap.ts";
import { type Layer, layer, placeOf } from "./layer.ts";

const GOLD = 0xffb545;
const SILVER = 0xe4ecff;

/** What a shell is made from. */
export interface Recipe {
  random: Random;
  color: Rgb;
  text: string;
}

const many = <T>(count: number, make: (share: number) => T) => Array.from({ length: count }, (_, i) => make(i / count));

/** Points spread evenly over a ball and seen from the side, so that they crowd at the rim as real stars do. */
function ball(random: Random, count: number, radius = 1): Point[] {
  const twist = random(0, TURN);
  const goldenAngle = TURN * 0.381966;
  return many(count, (share) => {
    const depth = 1 - share;
    const reach = radius * Math.sqrt(1 - depth * depth) * random(0.93, 1.04);
    return rotate([reach, 0], twist + share * count * goldenAngle + random(-0.1, 0.1));
  });
}

const fan = (random: Random, count: number, width: number, radius: number) =>
  many(count, (share) => rotate([0, radius * random(0.55, 1)], (share - 0.5) * width));

/** Each shell, as layers of stars. Lengths are in burst radii and times in seconds. */
export const SHELLS: Record<Shell, (recipe: Recipe) => Layer[]> = {
  peony: (recipe) => [
    layer(recipe, ball(recipe.random, 190), { trail: 0.3, size: 1.7, life: 2.6 }),
    layer({ ...recipe, color: shiftHue(recipe.color, 0.13) }, ball(recipe.random, 60, 0.45), { trail: 0.1, life: 1.7 }),
  ],

  chrysanthemum: (recipe) => [
    layer(recipe, ball(recipe.random, 170, 1.15), {
      trail: 1.1,
      life: 2.5,
      drag: 2.2,
      trailColor: mix(GOLD, recipe.color, 0.4),
    }),
  ],

  willow: (recipe) => [
    layer({ ...recipe, color: mix(GOLD, recipe.color, 0.2) }, ball(recipe.random, 120), {
      trail: 2.6,
      life: 4.4,
      drag: 1.9,
      sink: 0.42,
      size: 0.7,
      twinkle: 0.4,
    }),
  ],

  palm(recipe) {
    const fronds = many(9, (share) => rotate([0, recipe.random(1.1, 1.4)], (share - 0.45) * 4.9));
    const strands = fronds.flatMap(([x, y]) =>
      many(6, (): Point => [x + recipe.random(-0.035, 0.035), y + recipe.random(-0.035, 0.035)]),
    );
    return [
      layer(recipe, strands, {
        trail: 1.7,
        life: 2.6,
        drag: 1.6,
        sink: 0.5,
        size: 1.5,
        trailColor: mix(GOLD, recipe.color, 0.25),
      }),
      layer(recipe, ball(recipe.random, 50, 0.22), { twinkle: 1, life: 1.8, trail: 0 }),
    ];
  },

  ring(recipe) {
    const [tilt, squash] = [recipe.random(-0.6, 0.6), recipe.random(0.35, 0.6)];
    const hoop = (count: number, radius: number) =>
      many(count, (share) => rotate([Math.cos(share * TURN) * radius, Math.sin(share * TURN) * radius * squash], tilt));
    return [
      layer(recipe, hoop(80, 1.25), { trail: 0.2, size: 1.7, sink: 0.08 }),
      layer({ ...recipe, color: shiftHue(recipe.color, 0.12) }, hoop(56, 0.95), { trail: 0.1, sink: 0.08 }),
      layer({ ...recipe, color: SILVER }, ball(recipe.random, 40, 0.22), { trail: 0.1, life: 1.6, sink: 0.08 }),
    ];
  },

  crossette(recipe) {
    const split = 0.8;
    const parents = layer(recipe, ball(recipe.random, 24, 1.2), {
      trail: 0.5,
      life: split,
      burnsOut: false,
      drag: 1.9,
      size: 1.6,
      trailColor: GOLD,
    });
    const crosses = parents.stars.map((star) => {
      const turn = recipe.random(0, TURN);
      const arms = many(4, (share) => rotate([0.33, 0], turn + share * TURN));
      return layer(recipe, arms, {
        origin: placeOf(parents, star, split),
        delay: split,
        trail: 0.8,
        life: 1.4,
        size: 1.3,
      });
    });
    return [parents, ...crosses];
  },

  crackle(recipe) {
    const parents = layer(recipe, ball(recipe.random, 70), { trail: 0.4, life: 1.3, size: 0.9 });
    const pops = parents.stars.map((star) => {
      const delay = recipe.random(0.8, 2);
      const style = { origin: placeOf(parents, star, delay), delay, trail: 0.1, life: 0.55, drag: 9, size: 0.8 };
      return layer({ ...recipe, color: mix(GOLD, WHITE, 0.5) }, ball(recipe.random, 12, 0.13), style);
    });
    return [parents, ...pops];
  },

  strobe: (recipe) => [
    layer(
      { ...recipe, color: mix(recipe.color, SILVER, 0.6) },
      many(220, () => rotate([1.1 * Math.sqrt(recipe.random()), 0], recipe.random(0, TURN))),
      { trail: 0, life: 3.8, twinkle: 1, size: 1.9, sink: 0.13 },
    ),
  ],

  horsetail: (recipe) => [
    layer(recipe, fan(recipe.random, 110, 1.9, 1.15), {
      trail: 1.5,
      life: 3.4,
      drag: 1.3,
      sink: 1.05,
      size: 0.8,
      twinkle: 0.5,
      trailColor: mix(SILVER, recipe.color, 0.5),
    }),
  ],

  comet(recipe) {
    const flights = many(3, (share) => rotate([0, recipe.random(2, 2.4)], (share - 1 / 3) * 2.6 + 0.3));
    const heads = layer(recipe, flights, { trail: 1.4, life: 2.8, drag: 0.9, sink: 1.7, size: 4.5 });
    const dust = heads.stars.flatMap((star) =>
      many(32, (share) => {
        const delay = 2 * share ** 1.2;
        const style = { origin: placeOf(heads, star, delay), delay, trail: 0, life: 1.3, size: 0.8, twinkle: 0.7 };
        return layer({ ...recipe, color: mix(GOLD, recipe.color, 0.3) }, ball(recipe.random, 5, 0.1), style);
      }),
    );
    return [heads, ...dust];
  },

  heart(recipe) {
    const outline = (count: number, radius: number) =>
      many(count, (share): Point => {
        const cos = (times: number) => Math.cos(times * share * TURN);
        return [radius * Math.sin(share * TURN) ** 3, (radius * (13 * cos(1) - 5 * cos(2) - 2 * cos(3) - cos(4))) / 16];
      });
    const style = { trail: 0.14, life: 2.6, drag: 3.4, sink: 0.07 };
    return [
      layer(recipe, outline(110, 1), { ...style, size: 1.6 }),
      layer({ ...recipe, color: mix(recipe.color, WHITE, 0.4) }, outline(60, 0.62), style),
    ];
  },

  text(recipe) {
    const rows = textBitmap(recipe.text || "★", 22, 190);
    const cell = Math.min(0.05, 4.4 / rows[0].length);
    const ink = rows.flatMap((row, y) =>
      [...row].flatMap((mark, x): Point[] =>
        mark === "#" ? [[(x - row.length / 2) * cell, (rows.length / 2 - y) * cell]] : [],
      ),
    );
    return [layer(recipe, ink, { trail: 0, life: 4, drag: 5, sink: 0.05, size: cell * 42, twinkle: 0.2 })];
  },
};
