import { clamp, lerp, type Point } from "../../geometry.ts";
import type { SnowLayer } from "../../snapshot/prop-data.ts";
import { WHITE } from "../color.ts";
import type { Painting } from "../painting.ts";
import { noise } from "../random.ts";
import { HeightMap, screenHeight } from "./height-map.ts";
import { gustsOf, secondsOf, windDistance } from "./wind.ts";

/** Flakes in the air in a blizzard. */
const MAX_FLAKES = 3600;
/** Screen heights a second, for the nearest flakes. */
const FALL = 0.13;
/** Flakes nearer than this land on things. The rest fall behind them. */
const FOREGROUND = 0.3;

/** Flakes ride the wind round and round the room. Far ones are smaller and slower, which gives the sky depth. */
export function paintFlakes(intensity: number, near: boolean, { frame, scene, discs, reducedMotion }: Painting): void {
  const [[width, height], screen, seconds] = [frame.size, screenHeight(frame), secondsOf(frame)];
  const surfaces = near ? new HeightMap(frame, 0) : undefined;
  const blown = scene.wind[0] * windDistance(gustsOf(frame), seconds);
  for (let flake = 0; flake < MAX_FLAKES * intensity ** 1.5 * (reducedMotion ? 0.4 : 1); flake++) {
    const nearness = noise(1, flake) ** 3;
    if (nearness > FOREGROUND !== near) continue;
    const parallax = lerp(0.45, 1, nearness);
    const falls = (seconds * FALL * screen * parallax * lerp(0.8, 1.2, noise(2, flake))) / height + noise(3, flake);
    const sway = Math.sin(seconds * lerp(0.8, 2.2, noise(4, flake)) + flake) * 0.014 * screen;
    const across = noise(5, Math.floor(falls) * MAX_FLAKES + flake) + ((blown + sway) * parallax) / width;
    const [x, y] = [(across - Math.floor(across)) * width, (1 - (falls % 1)) * height];
    const clearance = Math.min(y - (surfaces?.heightAt(x) ?? 0), height - y, x, width - x);
    const opacity = lerp(0.35, 0.95, nearness) * clamp(clearance / (0.012 * screen), 0, 1);
    discs.disc(x, y, screen * lerp(0.0013, 0.0048, nearness), WHITE, opacity);
  }
}

/** One layer of lying snow, each unbroken stretch as one shape. */
export function paintLyingSnow({ base: bases, depth: depths }: SnowLayer, painting: Painting): void {
  const step = painting.frame.size[0] / bases.length;
  let bank: { under: Point; over: Point }[] = [];
  for (let index = 0; index <= bases.length; index++) {
    const isBare = !(depths[index] > painting.pixel / 2);
    if (isBare || Math.abs(bases[index] - bases[index - 1]) > 2 * step) {
      if (bank.length > 1) paintBank(bank, step, painting);
      bank = [];
    }
    const x = (index + 0.5) * step;
    if (!isBare) bank.push({ under: [x, bases[index]], over: [x, bases[index] + depths[index]] });
  }
}

function paintBank(bank: { under: Point; over: Point }[], step: number, { context }: Painting): void {
  // The line rounds the corners, and covers the seam with what lies beneath.
  const rim = Math.min(step, Math.max(...bank.map(({ under, over }) => over[1] - under[1])));
  for (const [color, lift] of [
    ["#b9c6f2", 0],
    ["#f4f7ff", 0.3],
  ] as const) {
    context.beginPath();
    for (const { over } of bank) context.lineTo(...over);
    for (const { under, over } of bank.toReversed()) context.lineTo(under[0], lerp(under[1], over[1], lift));
    context.closePath();
    context.fillStyle = context.strokeStyle = color;
    context.lineWidth = rim;
    context.fill();
    context.stroke();
  }
}
