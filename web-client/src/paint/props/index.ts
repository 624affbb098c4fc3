import type { Prop } from "../../generated/protocol.ts";
import type { PropOf } from "../../motion/picture.ts";
import type { Painter } from "../painting.ts";
import { cells } from "./cells.ts";
import { contacts } from "./contacts.ts";
import { counter } from "./counter.ts";
import { firework } from "./firework.ts";
import { hand } from "./hand.ts";
import { joint } from "./joint.ts";
import { label } from "./label.ts";
import { player } from "./player.ts";
import { region } from "./region.ts";

/** The painter for each type of prop. The compiler asks for one when the protocol gains a type. */
export const PAINTERS: { [Type in Prop["type"]]: Painter<PropOf<Type>> } = {
  cells,
  contacts,
  counter,
  firework,
  hand,
  joint,
  label,
  player,
  region,
  stage: {},
};
