import type { DotsProp } from "../../generated/protocol.ts";
import { memo } from "../../memo.ts";
import { along, rgb } from "../color.ts";
import type { Painter } from "../painting.ts";

const SHADES = 256;

const shadesOf = memo(({ colors }: DotsProp) => {
  const stops = colors.map(rgb);
  return Int32Array.from({ length: SHADES }, (_, shade) => along(stops, shade / (SHADES - 1)));
});

export const dots: Painter<DotsProp> = {
  behind(prop, { frame, discs }, id) {
    const points = frame.points.get(id);
    if (!points) return;
    const [{ x, y }, shades] = [points, shadesOf(prop)];
    for (let i = 0; i < x.length; i++) discs.disc(x[i], y[i], prop.radius, shades[((i * SHADES) / x.length) | 0]);
  },
};
