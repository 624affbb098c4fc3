import type { HandProp } from "../../generated/protocol.ts";
import { playersOf, propsOf } from "../../motion/interpolated-frame.ts";
import { paintAim } from "../aim.ts";
import { paintOutline } from "../bodies/body.ts";
import { css, rgb } from "../color.ts";
import { dot, line, type Painter } from "../painting.ts";
import { inPixelsAt, nameTag } from "../text.ts";

/** An arrowhead with its tip at the origin, in pixels. */
const CURSOR = "M0 0 L5.5 16 L8.3 9.3 L15 6.6 Z";
/** Past this many pointers, their names would cover the room. */
const MAX_NAMED = 32;

/** Someone's pointer, with their name, and a line to what it holds. One's own is drawn by the tool in use. */
export const hand: Painter<HandProp> = {
  isStatic: true,

  behind({ player, holding }, { context, frame, pixel }) {
    const [owner, body] = [playersOf(frame.props).get(player), frame.body(holding?.body)];
    if (owner && body) paintOutline(context, body, css(rgb(owner.color), body.look.sensor ? 0.15 : 1), 3.5 * pixel);
  },

  overlay({ player, pointer, holding }, painting, id) {
    const { context, frame, pixel, scene } = painting;
    const [owner, at] = [playersOf(frame.props).get(player), frame.point(id)];
    if (!owner || !at) return;
    const range = scene.overlays.range;
    if (range) {
      context.strokeStyle = owner.color;
      context.lineWidth = 1.5 * pixel;
      context.strokeRect(at[0] - range / 2, at[1] - range / 2, range, range);
    }
    if (player === painting.me) return;
    const held = frame.body(holding?.body);
    if (held?.look.pull) paintAim(painting, held, at, owner.color);
    else if (holding && held) {
      const grip = frame.locate(holding);
      line(painting, [grip, at], css(rgb(owner.color), 0.8), 2 * pixel);
      dot(painting, grip, 3 * pixel, "#fff");
    }
    inPixelsAt(painting, at, () => {
      const arrow = new Path2D(CURSOR);
      context.strokeStyle = "#fff";
      context.lineWidth = 3;
      context.stroke(arrow);
      context.fillStyle = owner.color;
      context.fill(arrow);
    });
    const isCrowd = propsOf(frame.props, "hand").length > MAX_NAMED;
    if (pointer === 0 && !isCrowd) nameTag(painting, owner.name, at, rgb(owner.color), [13, 24]);
  },
};
