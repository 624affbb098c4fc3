import { add, rotate } from "../../geometry.ts";
import type { DrawnBody } from "../../motion/interpolated-frame.ts";
import { boundingRadius } from "../../shape.ts";
import { mix } from "../color.ts";
import type { Painting } from "../painting.ts";
import { noise } from "../random.ts";

/** The exhaust of a ship that is thrusting. */
export function paintFlame({ lights, frame, reducedMotion }: Painting, { id, look, position, angle }: DrawnBody): void {
  const reach = boundingRadius(look.shape);
  const puffs = 22;
  for (let puff = 0; puff < puffs; puff++) {
    const time = (reducedMotion ? 0 : frame.tick / 12) + puff / puffs;
    const age = time % 1;
    const sway = (noise(id + puff, Math.floor(time)) - 0.5) * age * 0.7;
    const at = add(position, rotate([-0.65 - age * 1.7, sway], angle), reach);
    lights.disc(...at, reach * 0.26 * (1 - age * 0.6), mix(0xffe9a8, 0xff4d2e, Math.min(1, age * 1.8)), 1 - age);
  }
}
