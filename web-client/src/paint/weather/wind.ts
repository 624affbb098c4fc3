import { TICKS_PER_SECOND } from "../../geometry.ts";
import { type Picture, propsOf } from "../../motion/picture.ts";

type Gusts = readonly (readonly [share: number, rate: number])[];

export const gustsOf = ({ props }: Picture): Gusts => propsOf(props, "weather").at(0)?.[1].gusts ?? [];

export const secondsOf = ({ tick }: Picture) => tick / TICKS_PER_SECOND;

/** The wind now, as a multiple of the stage's. */
export function gustiness(picture: Picture): number {
  const seconds = secondsOf(picture);
  return gustsOf(picture).reduce((sum, [share, rate]) => sum + share * Math.sin(rate * seconds), 1);
}

/** How far the air has moved by a time, as the seconds that the stage's steady wind would have taken. */
export function windRun(gusts: Gusts, seconds: number): number {
  let run = seconds;
  for (const gust of gusts) run -= (gust[0] / gust[1]) * Math.cos(gust[1] * seconds);
  return run;
}
