import { TICKS_PER_SECOND } from "../../geometry.ts";
import { type InterpolatedFrame, propsOf } from "../../motion/interpolated-frame.ts";

type Gusts = readonly (readonly [fraction: number, rate: number])[];

export const gustsOf = ({ props }: InterpolatedFrame): Gusts => propsOf(props, "weather").at(0)?.[1].gusts ?? [];

export const secondsOf = ({ tick }: InterpolatedFrame) => tick / TICKS_PER_SECOND;

/** The wind now, as a multiple of the scene's. */
export function gustiness(frame: InterpolatedFrame): number {
  const seconds = secondsOf(frame);
  return gustsOf(frame).reduce((sum, [fraction, rate]) => sum + fraction * Math.sin(rate * seconds), 1);
}

/** How far the air has moved by a time, as the seconds that the scene's steady wind would have taken. */
export function windDistance(gusts: Gusts, seconds: number): number {
  let run = seconds;
  for (const gust of gusts) run -= (gust[0] / gust[1]) * Math.cos(gust[1] * seconds);
  return run;
}
