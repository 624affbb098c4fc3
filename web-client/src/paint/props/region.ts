import type { Region } from "../../generated/protocol.ts";
import { subtract } from "../../geometry.ts";
import { type Painter, ring } from "../painting.ts";

/** A rectangle with its own boundary: a solid line where it is a wall, and a dashed one where bodies pass. */
export const region: Painter<Region> = {
  isStatic: true,

  behind({ min, max, boundary, nozzle }, painting) {
    const { context, pixel } = painting;
    if (nozzle) ring(painting, nozzle.position, 7 * pixel, "#aab2ff", 2 * pixel);
    context.beginPath();
    context.rect(...min, ...subtract(max, min));
    context.fillStyle = "#aab2ff0d";
    context.fill();
    context.strokeStyle = "#aab2ff80";
    context.lineWidth = 1.5 * pixel;
    if (boundary !== "bounce") context.setLineDash([4 * pixel, 7 * pixel]);
    context.stroke();
    context.setLineDash([]);
  },
};
