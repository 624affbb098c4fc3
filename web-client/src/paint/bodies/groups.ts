import type { Look } from "../../generated/protocol.ts";
import type { InterpolatedFrame } from "../../motion/interpolated-frame.ts";
import { boundingRadius } from "../../shape.ts";
import { colorOf, mix, WHITE } from "../color.ts";

function groupByStyle({ ids, looks }: InterpolatedFrame) {
  const [scenery, moving, lit]: number[][] = [[], [], []];
  const [radii, colors, isDisc] = [
    new Float32Array(looks.length),
    new Int32Array(looks.length),
    new Uint8Array(looks.length),
  ];
  for (let index = 0; index < looks.length; index++) {
    const look = looks[index];
    const { shape, glow } = look;
    (look.fixed ? scenery : moving).push(index);
    if (glow || look.flame) lit.push(index);
    radii[index] = "circle" in shape ? shape.circle : boundingRadius(shape);
    colors[index] = glow ? mix(colorOf(look, ids[index]), WHITE, glow * 0.6) : colorOf(look, ids[index]);
    isDisc[index] = Number("circle" in shape && !look.sensor);
  }
  return { scenery, moving, lit, radii, colors, isDisc };
}

const sorted = new WeakMap<readonly Look[], ReturnType<typeof groupByStyle>>();

/** The bodies' indices, grouped by how they are drawn. It is worked out again only when a look has changed. */
export function groupsOf(frame: InterpolatedFrame) {
  const groups = sorted.get(frame.looks) ?? groupByStyle(frame);
  sorted.set(frame.looks, groups);
  return groups;
}
