import type { JointKind, JointProp } from "../../generated/protocol.ts";
import { add, between, clamp, distance, type Point, rotate, subtract, TURN } from "../../geometry.ts";
import { dot, line, type Painter, type Painting } from "../painting.ts";

const STEEL = "#c3c9ee";
const HEMP = "#d9b98c";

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
    const { picture, pixel } = painting;
    const [link, width] = LINKS[prop.kind] ?? [];
    if (!link || !width) return;
    const points = link(painting, picture.locate(prop.a), picture.locate(prop.b), prop);
    line(painting, points, prop.color ?? (prop.kind === "rope" ? HEMP : STEEL), width * pixel);
  },

  front({ kind, a, b, color }, painting) {
    const { picture, pixel, stage } = painting;
    const radius = Math.min(4 * pixel, Math.max(...stage.size) / 320);
    for (const end of kind in LINKS ? [a, b] : [b]) {
      const at = picture.locate(end);
      if (radius < 1.5 * pixel) {
        painting.discs.disc(...at, radius, 0xc3c9ee);
        continue;
      }
      dot(painting, at, radius, color ?? STEEL);
      if (kind !== "weld") dot(painting, at, radius * 0.45, "#171a38");
    }
  },
};
