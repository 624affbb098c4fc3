import type { Point } from "../../geometry.ts";
import { css, WHITE } from "../../paint/color.ts";
import { ring } from "../../paint/painting.ts";
import type { Decoration } from "../../paint/renderer.ts";
import type { InputTarget } from "../target.ts";

const RIPPLE_MS = 450;

/** Acknowledges a tap at once, before the server's reply arrives. */
export function ripple({ renderer }: InputTarget, at: Point): void {
  const began = performance.now();
  const decoration: Decoration = (painting) => {
    const left = 1 - (performance.now() - began) / RIPPLE_MS;
    const radius = (painting.reducedMotion ? 12 : 26 - 22 * left ** 2) * painting.pixel;
    if (left <= 0) renderer.decorations.delete(decoration);
    else ring(painting, at, radius, css(WHITE, left * 0.7), 2 * painting.pixel);
  };
  renderer.decorations.add(decoration);
}
