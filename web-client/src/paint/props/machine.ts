// The parts of pulleys and gears that are more than a line.

import type { JointProp } from "../../generated/protocol.ts";
import { add, distance, type Point, rotate, subtract, TAU } from "../../geometry.ts";
import { dot, line, type Painting } from "../painting.ts";

const WHEEL = "#4a4f7d";
/** A pulley whose two points are closer than this share of the room's width is drawn as one wheel. */
const ONE_WHEEL = 0.12;

/** Draws the wheels between a pulley's two points. Returns the rope's way over them, from the first to the second. */
export function paintWheels(painting: Painting, [from, to]: [Point, Point], turned: number): Point[] {
  const [gap, width] = [distance(from, to), painting.scene.size[0]];
  const radius = gap < ONE_WHEEL * width ? gap / 2 : width / 50;
  if (radius === 0) return [from];
  const inward = add([0, 0], subtract(to, from), radius / gap);
  const upward = inward[0] < 0 ? 1 : -1;
  return [add(from, inward), subtract(to, inward)].flatMap((middle, side) => {
    dot(painting, middle, radius, WHEEL);
    const spoke = rotate([0.8 * radius, 0], (upward * turned) / radius);
    line(painting, [add(middle, spoke), subtract(middle, spoke)], "#ffffff30", 2 * painting.pixel);
    dot(painting, middle, Math.min(radius / 3, 3 * painting.pixel), "#c3c9ee");
    return Array.from({ length: 9 }, (_, i) => subtract(middle, rotate(inward, (upward * (side + i / 8) * TAU) / 4)));
  });
}

/** Draws teeth of one size round each of a gear's bodies that is a disc. */
export function paintTeeth({ context, frame, scene }: Painting, { a, b }: JointProp, color: string): void {
  for (const body of [a, b].flatMap((end) => frame.body(end.body) ?? [])) {
    const { shape } = body.look;
    if (!("circle" in shape)) continue;
    const teeth = Math.max(8, Math.round((TAU * shape.circle * 75) / scene.size[0]));
    const pitch = (TAU * shape.circle) / teeth;
    context.save();
    context.beginPath();
    context.arc(...body.position, shape.circle, body.angle, body.angle + TAU);
    context.setLineDash([0.45 * pitch, 0.55 * pitch]);
    Object.assign(context, { lineCap: "butt", lineWidth: 0.7 * pitch, strokeStyle: body.look.color ?? color });
    context.stroke();
    context.restore();
  }
}
