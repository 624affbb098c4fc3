import { TICKS_PER_SECOND } from "../../geometry.ts";
import { memo } from "../../memo.ts";
import { type Picture, propsOf } from "../../motion/picture.ts";

const gustsOf = memo((props: Picture["props"]) => propsOf(props, "weather").at(0)?.[1].gusts ?? []);

export const secondsOf = ({ tick }: Picture) => tick / TICKS_PER_SECOND;

/** The wind now, as a multiple of the stage's. */
export function gustiness(picture: Picture): number {
  const seconds = secondsOf(picture);
  return gustsOf(picture.props).reduce((sum, [share, rate]) => sum + share * Math.sin(rate * seconds), 1);
}

/** How far the air has moved by a time, as the seconds that the stage's steady wind would have taken. */
export function windRun({ props }: Picture, seconds: number): number {
  let run = seconds;
  for (const [share, rate] of gustsOf(props)) run -= (share / rate) * Math.cos(rate * seconds);
  return run;
}
