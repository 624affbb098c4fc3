import type { PlayerProp } from "../../generated/protocol.ts";
import { boundingRadius } from "../../shape.ts";
import { rgb } from "../color.ts";
import type { Painter } from "../painting.ts";
import { nameTag } from "../text.ts";

/** A player's name, over the body that they steer. */
export const player: Painter<PlayerProp> = {
  isStatic: true,

  overlay({ id, name, color, avatar, away }, painting) {
    const body = painting.frame.body(avatar);
    if (!body) return;
    const [x, y] = body.position;
    nameTag(
      painting,
      id === painting.me ? "You" : away ? `${name} (away)` : name,
      [x, y + boundingRadius(body.look.shape)],
      rgb(color),
      [0, -16],
    );
  },
};
