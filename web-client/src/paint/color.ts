import type { BodyId, Look } from "../generated/protocol.ts";
import { clamp, lerp, TAU } from "../geometry.ts";
import { noise } from "./random.ts";

/** A colour as 0xRRGGBB. */
export type Rgb = number;

export const WHITE: Rgb = 0xffffff;
/** What shadows fade to: a deep blue, since black turns warm colours muddy. */
export const SHADE: Rgb = 0x140f33;

/** For bodies that have no colour of their own. */
export const PALETTE: readonly Rgb[] = [0xff6b81, 0xff9f5a, 0xffd166, 0x5fe0a8, 0x4cc9f0, 0x7c8cff, 0xc77dff];

/** Reads "#rrggbb". */
export const rgb = (hex: string): Rgb => Number.parseInt(hex.slice(1, 7), 16);

export const isBright = (color: Rgb) => Math.max(color >> 16, (color >> 8) & 255, color & 255) > 127;

const SCENERY: Rgb = 0x474c8c;

export function colorOf({ color, fixed }: Look, id: BodyId): Rgb {
  if (color) return rgb(color);
  return fixed ? SCENERY : PALETTE[Math.floor(noise(0, id) * PALETTE.length)];
}

/** Writes "#rrggbb", with an opacity from 0 to 1 if one is given. */
export function css(color: Rgb, opacity?: number): string {
  const alpha = opacity === undefined ? "" : (0x100 | (clamp(opacity, 0, 1) * 255)).toString(16).slice(1);
  return `#${(0x1000000 | color).toString(16).slice(1)}${alpha}`;
}

export function mix(from: Rgb, to: Rgb, fraction: number): Rgb {
  const red = lerp(from >> 16, to >> 16, fraction);
  const green = lerp((from >> 8) & 255, (to >> 8) & 255, fraction);
  return (red << 16) | (green << 8) | lerp(from & 255, to & 255, fraction);
}

/** A bright colour at `turns` round the colour wheel, starting from red. */
function hue(turns: number, saturation = 0.8): Rgb {
  const channel = (offset: number) => {
    const sector = (offset + (turns - Math.floor(turns)) * 6) % 6;
    return 255 * (1 - saturation * clamp(Math.min(sector, 4 - sector), 0, 1));
  };
  return (channel(5) << 16) | (channel(3) << 8) | channel(1);
}

/** The same colour, moved `turns` round the colour wheel. Greys stay as they are. */
export function shiftHue(color: Rgb, turns: number): Rgb {
  const [red, green, blue] = [color >> 16, (color >> 8) & 255, color & 255];
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  return hue(angle / TAU + turns, 1 - Math.min(red, green, blue) / (Math.max(red, green, blue) || 1));
}

/** The colour `fraction` (0 to 1) of the way along a row of evenly spaced colours. */
export function along(colors: readonly Rgb[], fraction: number): Rgb {
  const place = clamp(fraction, 0, 1) * (colors.length - 1);
  return mix(colors[Math.floor(place)], colors[Math.ceil(place)], place % 1);
}
