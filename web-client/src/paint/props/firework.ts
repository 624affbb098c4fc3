import type { FireworkProp } from "../../generated/protocol.ts";
import { add, clamp, lerp, type Point, TICKS_PER_SECOND } from "../../geometry.ts";
import { memo } from "../../memo.ts";
import { type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";
import { css, mix, rgb, WHITE } from "../color.ts";
import { flashesAmong } from "../fireworks/flash.ts";
import { SHELLS } from "../fireworks/shells.ts";
import { drawStars } from "../fireworks/stars.ts";
import type { Painter, Painting } from "../painting.ts";
import { boxAround, shiftInto } from "../placement.ts";
import { noise, seeded } from "../random.ts";
import { text } from "../text.ts";

/** Seconds. */
const FLASH_TIME = 0.9;
const EMBER_LIFE = 0.7;
const TYPICAL_LIFE = 3;
const NAME_FADE_TIME = 1;
/** Trails lose detail as the sky fills, so that all the bursts together have about this many pieces per star. */
const TRAIL_BUDGET = 150;
/** About 20,000 sparks. With more active bursts than this, each has fewer stars. */
const MAX_FULL_BURSTS = 100;
/** A message with more stars than this has no halos, which would blur it and take most of a frame to paint. */
const MAX_GLOWING_STARS = 1500;

const starGroupsOf = memo(({ shell, seed, color, text, picture }: FireworkProp) =>
  SHELLS[shell]({ random: seeded(seed), color: rgb(color), text: text ?? "", picture }),
);

const fireworksOf = memo((props: InterpolatedFrame["props"]) => {
  const fireworks = propsOf(props, "firework").map(([, prop]) => prop);
  return { fireworks, flashes: flashesAmong<FireworkProp>(fireworks) };
});

const activeBurstsIn = memo(
  ({ props, tick }: InterpolatedFrame) =>
    fireworksOf(props).fireworks.filter(
      ({ burst_tick }) => burst_tick < tick && tick - burst_tick < TYPICAL_LIFE * TICKS_PER_SECOND,
    ).length,
);

/** The width and height of a message in burst radii, with space for its glow and its fall. */
const messageSizeOf = memo((prop: FireworkProp): Point => {
  const [{ stars, sink, life }] = starGroupsOf(prop);
  const extent = (axis: "x" | "y") => 2 * stars.reduce((most, star) => Math.max(most, Math.abs(star[axis])), 0);
  return [extent("x") + 0.2, extent("y") + 2 * sink * life];
});

/** A message is moved, and shrunk if need be, so that all of it is in view. */
function placeMessage(prop: FireworkProp, { camera }: Painting): { at: Point; radius: number } {
  const { span, worldSize, scale } = camera;
  const [width, height] = messageSizeOf(prop);
  const [spanX, spanY] = [Math.min(span[0], worldSize[0]), Math.min(span[1], worldSize[1])];
  const radius = Math.min(prop.radius, (0.94 * spanX) / width, (0.6 * spanY) / height);
  const at = camera.toCanvas(prop.at);
  const area = boxAround(camera.toCanvas(camera.centre), spanX * scale, spanY * scale);
  const shift = shiftInto(boxAround(at, width * radius * scale, height * radius * scale), area, camera);
  return { at: camera.toWorld(add(at, shift)), radius };
}

const ageOf = (prop: FireworkProp, { frame }: Painting) => (frame.tick - prop.burst_tick) / TICKS_PER_SECOND;

/** Where the rocket is at a tick. It slows as it climbs. */
function rocketAt({ from, at, launch_tick, burst_tick }: FireworkProp, tick: number): Point {
  const fraction = clamp((tick - launch_tick) / (burst_tick - launch_tick || 1), 0, 1);
  return [lerp(from[0], at[0], fraction), lerp(from[1], at[1], 1 - (1 - fraction) ** 1.8)];
}

function paintRocket(prop: FireworkProp, { lights, frame: { tick } }: Painting): void {
  const size = prop.radius * 0.02;
  const color = rgb(prop.color);
  const embersPerTick = 2;
  const first = Math.max(prop.launch_tick, tick - EMBER_LIFE * TICKS_PER_SECOND) * embersPerTick;
  for (let ember = Math.ceil(first); ember < Math.min(tick, prop.burst_tick) * embersPerTick; ember++) {
    const age = (tick - ember / embersPerTick) / TICKS_PER_SECOND / EMBER_LIFE;
    const drift: Point = [noise(prop.seed, ember) - 0.5, noise(prop.seed + 1, ember) - 1];
    const at = add(rocketAt(prop, ember / embersPerTick), drift, age * size * 7);
    lights.disc(...at, size * 0.7 * (1 - age * 0.5), mix(0xffd89a, color, age), (1 - age) ** 2);
  }
  if (tick < prop.burst_tick) lights.disc(...rocketAt(prop, tick), size * 1.8, mix(color, WHITE, 0.75));
}

/** A rocket and its burst, worked out from a seed and the time. */
export const firework: Painter<FireworkProp> = {
  behind(prop, painting) {
    const { context, frame, reducedMotion } = painting;
    const age = ageOf(prop, painting);
    if (reducedMotion || age < 0 || age > FLASH_TIME || !fireworksOf(frame.props).flashes.has(prop)) return;
    const reach = prop.radius * 1.7;
    const glow = context.createRadialGradient(...prop.at, 0, ...prop.at, reach);
    const strength = 0.34 * (1 - age / FLASH_TIME) ** 2;
    for (const stop of [0, 0.25, 0.5, 0.75, 1])
      glow.addColorStop(stop, css(rgb(prop.color), strength * (1 - stop) ** 2));
    context.fillStyle = glow;
    context.fillRect(prop.at[0] - reach, prop.at[1] - reach, reach * 2, reach * 2);
  },

  front(prop, painting) {
    const { frame, discs, lights, reducedMotion } = painting;
    if (frame.tick < prop.launch_tick) return;
    paintRocket(prop, painting);
    const age = ageOf(prop, painting);
    if (age <= 0) return;
    const activeBursts = activeBurstsIn(frame) || 1;
    const detail = reducedMotion ? 1 : clamp(Math.floor(TRAIL_BUDGET / activeBursts), 1, 10);
    const isMessage = prop.shell === "text" || prop.shell === "picture";
    const density = isMessage ? 1 : (reducedMotion ? 0.5 : 1) * Math.min(1, MAX_FULL_BURSTS / activeBursts);
    const starSize = isMessage ? 1 : lerp(1, 0.5, Math.min(1, activeBursts / MAX_FULL_BURSTS));
    const { at, radius } = isMessage ? placeMessage(prop, painting) : prop;
    const burst = { at, radius, age, detail, density, starSize, reducedMotion };
    for (const group of starGroupsOf(prop))
      drawStars(group.stars.length > MAX_GLOWING_STARS ? discs : lights, group, burst);
  },

  overlay(prop, painting) {
    const { frame, pixel } = painting;
    const age = ageOf(prop, painting);
    if (!prop.by || frame.tick < prop.launch_tick || age > NAME_FADE_TIME) return;
    const size = clamp(prop.radius / pixel / 9, 12, 40);
    const color = css(
      mix(rgb(prop.color), WHITE, 0.65),
      1 - Math.max(0, age) / (prop.text || prop.picture ? 0.2 : NAME_FADE_TIME),
    );
    text(painting, prop.by, rocketAt(prop, frame.tick), { size, color, weight: 600, indent: size });
  },
};
