import { clamp, lerp } from "../../geometry.ts";
import type { Painting } from "../painting.ts";
import { noise } from "../random.ts";
import { HeightMap, screenHeight } from "./height-map.ts";
import { gustiness, secondsOf } from "./wind.ts";

/** Drops in the air in a downpour. */
const MAX_DROPS = 3200;
/** Screen heights a second, for the nearest drops. */
const FALL = 1.15;
/** Seconds of its fall that a streak shows. */
const EXPOSURE = 0.035;
const SPLASH_SECONDS = 0.3;
const DROPLETS = 3;
const WATER = 0xb4ccff;

/** Each drop falls down a lane, splashes on the first surface in it, and starts again in another. */
export function paintRain(intensity: number, { frame, scene, discs, reducedMotion }: Painting): void {
  const [[width, height], screen, seconds] = [frame.size, screenHeight(frame), secondsOf(frame)];
  const slant = clamp((-scene.wind[0] * gustiness(frame)) / (FALL * screen), -2, 2);
  const surfaces = new HeightMap(frame, slant);
  // Wider than any gust leans the rain, so that no drop changes lane in mid-fall.
  const margin = Math.min(2, (2 * Math.abs(scene.wind[0])) / (FALL * screen)) * height;
  for (let drop = 0; drop < MAX_DROPS * intensity ** 1.5 * (reducedMotion ? 0.3 : 1); drop++) {
    const nearness = noise(1, drop) ** 2;
    const speed = FALL * screen * lerp(0.65, 1, nearness);
    const falls = seconds / (height / speed + SPLASH_SECONDS) + noise(2, drop);
    const seed = Math.floor(falls) * MAX_DROPS + drop;
    const lane = lerp(-margin, width + margin, noise(3, seed));
    const roof = surfaces.heightAt(lane);
    const y = height - (falls % 1) * (height + speed * SPLASH_SECONDS);
    const [head, tail] = [Math.max(y, roof), Math.min(height, y + speed * EXPOSURE)];
    const [x, radius] = [lane + slant * head, screen * lerp(0.0005, 0.0012, nearness)];
    if (x < 0 || x > width) continue;
    if (tail > head) discs.streak(x, head, lane + slant * tail, tail, radius, WATER, lerp(0.16, 0.6, nearness));

    const age = (roof - y) / speed / SPLASH_SECONDS;
    if (age < 0 || age > 1) continue;
    for (let droplet = 0; droplet < DROPLETS; droplet++) {
      const [aside, up] = [noise(4 + droplet, seed) - 0.5, 0.4 + noise(8 + droplet, seed)];
      const reach = screen * lerp(0.012, 0.03, nearness);
      const at = [x + 2 * aside * age * reach, roof + (2.4 * up * age - 2 * up * age * age) * reach] as const;
      discs.disc(...at, radius * 1.6, WATER, (1 - age) * lerp(0.5, 1, nearness));
    }
  }
}
