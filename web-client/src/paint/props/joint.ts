import type { JointKind, JointProp } from "../../generated/protocol.ts";
import { add, between, clamp, distance, type Point, rotate, subtract, TURN } from "../../geometry.ts";
import { placeOf } from "../../snapshot/model.ts";
import { groupsOf } from "../bodies/groups.ts";
import { rgb } from "../color.ts";
import { dot, line, type Painter, type Painting } from "../painting.ts";

const STEEL = "#c3c9ee";
const HEMP = "#d9b98c";
/** CSS pixels. A shorter link has no room for its sag or its coils, and there may be thousands of it. */
const LEAST_DETAILED_LINK = 12;
/** CSS pixels: the radii under which a pin is a plain disc, and is left out. */
const LEAST_DETAILED_PIN = 1.5;
const LEAST_PIN = 0.7;

type Link = (painting: Painting, a: Point, b: Point, joint: JointProp) => Point[];

const straight: Link = (_, a, b) => [a, b];

/** A slack rope hangs in a parabola of about its own length. */
const sagging: Link = (_, a, b, { length = 0 }) => {
  const span = distance(a, b);
  const slack = Math.max(0, length - span);
  const sag = Math.sqrt((3 * span * slack) / 8 + (slack * slack) / 4);
  return Array.from({ length: 17 }, (_, i) => add(between(a, b, i / 16), [0, -sag], (i / 4) * (1 - i / 16)));
};

const coiled: Link = ({ pixel }, a, b, { length }) => {
  const turns = 18;
  const width = clamp((length || distance(a, b)) * 0.07, 3 * pixel, 12 * pixel);
  const across = add([0, 0], rotate(subtract(b, a), TURN / 4), width / (distance(a, b) || 1));
  const coils = Array.from({ length: turns }, (_, i) =>
    add(between(a, b, 0.12 + (0.76 * (i + 0.5)) / turns), across, i % 2 ? 1 : -1),
  );
  return [a, between(a, b, 0.12), ...coils, between(a, b, 0.88), b];
};

/** What runs between the ends of each kind of joint, and how many pixels wide it is. */
const LINKS: Partial<Record<JointKind, [Link, number]>> = {
  rod: [straight, 2],
  rope: [sagging, 2.5],
  spring: [coiled, 2],
  slider: [straight, 4],
  wheel: [coiled, 1.5],
};

export const joint: Painter<JointProp> = {
  timeless: true,

  behind(prop, painting) {
    const style = LINKS[prop.kind];
    if (!style) return;
    const { picture, pixel, discs } = painting;
    const [link, width] = style;
    const [a, b] = [picture.locate(prop.a), picture.locate(prop.b)];
    const color = prop.color ?? (prop.kind === "rope" ? HEMP : STEEL);
    const isDetailed = Math.max(distance(a, b), prop.length ?? 0) > LEAST_DETAILED_LINK * pixel;
    if (isDetailed) line(painting, link(painting, a, b, prop), color, width * pixel);
    else discs.streak(...a, ...b, pixel / 2, rgb(color));
  },

  front({ kind, a, b, color }, painting) {
    const { picture, pixel, stage } = painting;
    // A pin never hides the body that it holds.
    const index = placeOf(picture.ids, b.body ?? a.body ?? -1);
    const room = index < 0 ? pixel * 4 : groupsOf(picture).radii[index] / 2;
    const radius = Math.min(4 * pixel, Math.max(stage.size[0], stage.size[1]) / 320, room);
    if (radius < LEAST_PIN * pixel) return;
    for (const end of kind in LINKS ? [a, b] : [b]) {
      const at = picture.locate(end);
      if (radius < LEAST_DETAILED_PIN * pixel) {
        painting.discs.disc(...at, radius, rgb(color ?? STEEL));
        continue;
      }
      dot(painting, at, radius, color ?? STEEL);
      if (kind !== "weld") dot(painting, at, radius * 0.45, "#171a38");
    }
  },
};
