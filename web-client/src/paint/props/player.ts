import type { PlayerProp } from "../../generated/protocol.ts";
import { playersOf } from "../../motion/interpolated-frame.ts";
import { boundingRadius } from "../../shape.ts";
import { rgb } from "../color.ts";
import type { Painter, Painting } from "../painting.ts";
import { nameTag } from "../text.ts";

function paintTag({ color, avatar }: PlayerProp, words: string, painting: Painting): void {
  const body = painting.frame.body(avatar);
  if (!body) return;
  const [x, y] = body.position;
  nameTag(painting, words, [x, y + boundingRadius(body.look.shape)], rgb(color), [0, -16], true);
}

/** A player's name, over the body that they steer. In a huddle, one's own is shown and the others give way. */
export const player: Painter<PlayerProp> = {
  isStatic: true,

  overlay(prop, painting) {
    const players = playersOf(painting.frame.props);
    const [[first], own] = [players.keys(), players.get(painting.me ?? -1)];
    if (own && prop.id === first) paintTag(own, "You", painting);
    if (prop.id !== own?.id) paintTag(prop, prop.away ? `${prop.name} (away)` : prop.name, painting);
  },
};
