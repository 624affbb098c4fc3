import type { BodyMeasures, ForceKind } from "../../generated/protocol.ts";
import { add } from "../../geometry.ts";
import { css, SHADE } from "../../paint/color.ts";
import { type Painting, traceArrow } from "../../paint/painting.ts";
import { text } from "../../paint/text.ts";
import { figure, roundUp } from "./numbers.ts";

/** CSS pixels. All arrows have one scale, at which none is longer than the first; one under the second is left out. */
const LONGEST = 130;
const SHORTEST = 3;

const COLORS: Record<ForceKind, string> = {
  weight: "#ff8a9c",
  attraction: "#ff8a9c",
  contact: "#4cc9f0",
  friction: "#5fe0a8",
  tension: "#ffd166",
  joint: "#d29bff",
  hand: "#ffffff",
};

/** A free-body diagram, drawn on the body. */
export function paintForces(painting: Painting, { state, forces }: BodyMeasures): void {
  const { context, frame, pixel } = painting;
  const body = frame.body(state.id);
  const largest = Math.max(0, ...forces.map(({ force }) => Math.hypot(...force)));
  if (!body || largest === 0) return;
  const scale = (LONGEST * pixel) / roundUp(largest);
  context.lineWidth = 3 * pixel;
  for (const { kind, at, force } of forces) {
    const size = Math.hypot(...force);
    if (size * scale < SHORTEST * pixel) continue;
    const from = add(body.position, at);
    context.beginPath();
    traceArrow(painting, from, add(from, force, scale));
    context.strokeStyle = COLORS[kind];
    context.stroke();
    const label = add(add(from, force, scale), force, (12 * pixel) / size);
    const indent = force[0] > Math.abs(force[1]) ? 0 : undefined;
    text(painting, `${kind} ${figure(size)} N`, label, { size: 12, color: COLORS[kind], rim: css(SHADE), indent });
  }
}
