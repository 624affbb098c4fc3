import type { JointKind, JointProp } from "../../generated/protocol.ts";
import { add, clamp, distance, lerpPoint, type Point, rotate, subtract, TAU } from "../../geometry.ts";
import { placeOf } from "../../snapshot/model.ts";
import { groupsOf } from "../bodies/groups.ts";
import { rgb } from "../color.ts";
import { dot, line, type Painter, type Painting } from "../painting.ts";
import { paintTeeth, paintWheels } from "./machine.ts";

const STEEL = "#c3c9ee";
const HEMP = "#d9b98c";
/** CSS pixels. A shorter joint has no room for its sag or its coils, and there may be thousands of it. */
const MIN_DETAILED_LENGTH = 12;
/** CSS pixels: the radii under which a pin is a plain disc, and is left out. */
const MIN_DETAILED_PIN = 1.5;
const MIN_PIN = 0.7;

type Connector = (painting: Painting, a: Point, b: Point, joint: JointProp) => Point[];

const straight: Connector = (_, a, b) => [a, b];

/** A slack rope hangs in a parabola of about its own length. */
const sagging: Connector = (_, a, b, { length = 0 }) => {
  const span = distance(a, b);
  const slack = Math.max(0, length - span);
  const sag = Math.sqrt((3 * span * slack) / 8 + (slack * slack) / 4);
  return Array.from({ length: 17 }, (_, i) => add(lerpPoint(a, b, i / 16), [0, -sag], (i / 4) * (1 - i / 16)));
};

const coiled: Connector = ({ pixel }, a, b, { length }) => {
  const turns = 18;
  const width = clamp((length || distance(a, b)) * 0.07, 3 * pixel, 12 * pixel);
  const across = add([0, 0], rotate(subtract(b, a), TAU / 4), width / (distance(a, b) || 1));
  const coils = Array.from({ length: turns }, (_, i) =>
    add(lerpPoint(a, b, 0.12 + (0.76 * (i + 0.5)) / turns), across, i % 2 ? 1 : -1),
  );
  return [a, lerpPoint(a, b, 0.12), ...coils, lerpPoint(a, b, 0.88), b];
};

/** Whatever is slack hangs between each end and its wheel. */
const overWheels: Connector = (painting, a, b, joint) => {
  const [from, to] = joint.over ?? [a, b];
  const slack = Math.max(0, (joint.length ?? 0) - distance(a, from) - distance(from, to) - distance(to, b));
  const side = (start: Point, end: Point) =>
    sagging(painting, start, end, { ...joint, length: distance(start, end) + slack / 2 });
  return [...side(a, from), ...paintWheels(painting, [from, to], distance(a, from)), ...side(to, b)];
};

const meshing: Connector = (painting, a, b, joint) => {
  paintTeeth(painting, joint, STEEL);
  return [a, b];
};

/** What runs between the ends of each kind of joint, and how many pixels wide it is. */
const CONNECTORS: Partial<Record<JointKind, [Connector, number]>> = {
  rod: [straight, 2],
  rope: [sagging, 2.5],
  spring: [coiled, 2],
  slider: [straight, 4],
  wheel: [coiled, 1.5],
  pulley: [overWheels, 2.5],
  gear: [meshing, 1],
};

export const joint: Painter<JointProp> = {
  isStatic: true,

  behind(prop, painting) {
    const style = CONNECTORS[prop.kind];
    if (!style) return;
    const { frame, pixel, discs } = painting;
    const [connector, width] = style;
    const [a, b] = [frame.locate(prop.a), frame.locate(prop.b)];
    const color = prop.color ?? (prop.kind === "rope" || prop.over ? HEMP : STEEL);
    const isDetailed = Math.max(distance(a, b), prop.length ?? 0) > MIN_DETAILED_LENGTH * pixel;
    if (isDetailed) line(painting, connector(painting, a, b, prop), color, width * pixel);
    else discs.streak(...a, ...b, pixel / 2, rgb(color));
  },

  front({ kind, a, b, color }, painting) {
    const { frame, pixel, scene } = painting;
    // A pin never hides the body that it holds.
    const index = placeOf(frame.ids, b.body ?? a.body ?? -1);
    const maxRadius = index < 0 ? pixel * 4 : groupsOf(frame).radii[index] / 2;
    const radius = Math.min(4 * pixel, Math.max(scene.size[0], scene.size[1]) / 320, maxRadius);
    if (radius < MIN_PIN * pixel) return;
    for (const end of kind in CONNECTORS ? [a, b] : [b]) {
      const at = frame.locate(end);
      if (radius < MIN_DETAILED_PIN * pixel) {
        painting.discs.disc(...at, radius, rgb(color ?? STEEL));
        continue;
      }
      dot(painting, at, radius, color ?? STEEL);
      if (kind !== "weld") dot(painting, at, radius * 0.45, "#171a38");
    }
  },
};
