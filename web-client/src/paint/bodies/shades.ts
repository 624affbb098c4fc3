import { css, mix, type Rgb, SHADE, WHITE } from "../color.ts";

/** Players can bring any number of colours, so the cache starts afresh when it holds this many. */
const MAX_CACHED = 4096;

const cache = new Map<Rgb, ReturnType<typeof mixShades>>();

function mixShades(context: CanvasRenderingContext2D, color: Rgb) {
  // Lit from the upper left, on a ball of radius 1.
  const ball = context.createRadialGradient(-0.35, 0.45, 0, -0.1, 0.15, 1.2);
  ball.addColorStop(0, css(mix(color, WHITE, 0.42)));
  ball.addColorStop(0.5, css(color));
  ball.addColorStop(1, css(mix(color, SHADE, 0.36)));
  return {
    ball,
    plain: css(color),
    face: css(mix(color, SHADE, 0.1)),
    rim: css(mix(color, WHITE, 0.28)),
    well: css(mix(color, SHADE, 0.45)),
    veil: css(color, 0.22),
  };
}

/** The fills for a body of one colour. A gradient works on any context, whichever one made it. */
export function shadesOf(context: CanvasRenderingContext2D, color: Rgb) {
  const known = cache.get(color);
  if (known) return known;
  if (cache.size >= MAX_CACHED) cache.clear();
  const shades = mixShades(context, color);
  cache.set(color, shades);
  return shades;
}
