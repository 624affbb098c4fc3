import type { Prop } from "../../generated/protocol.ts";
import type { PropOf } from "../../motion/interpolated-frame.ts";
import type { Painter } from "../painting.ts";
import { cells } from "./cells.ts";
import { cloth } from "./cloth.ts";
import { contacts } from "./contacts.ts";
import { counter } from "./counter.ts";
import { dots } from "./dots.ts";
import { emitter } from "./emitter.ts";
import { firework } from "./firework.ts";
import { hand } from "./hand.ts";
import { joint } from "./joint.ts";
import { label } from "./label.ts";
import { liquid } from "./liquid.ts";
import { player } from "./player.ts";
import { region } from "./region.ts";
import { velocities } from "./velocities.ts";
import { weather } from "./weather.ts";

/** The painter for each type of prop. The compiler asks for one when the protocol gains a type. */
export const PAINTERS: { [Type in Prop["type"]]: Painter<PropOf<Type>> } = {
  cells,
  cloth,
  contacts,
  counter,
  dots,
  emitter,
  firework,
  hand,
  joint,
  label,
  liquid,
  player,
  region,
  stage: { isStatic: true },
  velocities,
  weather,
};
