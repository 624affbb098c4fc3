import type { Look } from "../../generated/protocol.ts";
import { add, rotate, TICKS_PER_SECOND } from "../../geometry.ts";
import type { DrawnBody, Picture } from "../../motion/picture.ts";
import type { Trails } from "../../motion/trails.ts";
import { piecesOf, reachOf } from "../../shape.ts";
import { colorOf, css, mix, WHITE } from "../color.ts";
import { line, type Painting } from "../painting.ts";
import { noise } from "../random.ts";
import { paintBody, paintGlow } from "./body.ts";
import { tonesOf } from "./tones.ts";

/** With more moving bodies than this in view, they are drawn flat, by the packed path where it can. */
const MAX_RICH_BODIES = 800;
/** CSS pixels. A body this large is drawn in full even in a crowd. */
const LARGE_RADIUS = 12;
const NOT_A_DISC = -1;

function sortLooks({ ids, looks }: Picture) {
  const [scenery, moving, lit]: number[][] = [[], [], []];
  const [radii, discColors] = [new Float32Array(looks.length), new Int32Array(looks.length)];
  for (let index = 0; index < looks.length; index++) {
    const look = looks[index];
    const { shape, glow } = look;
    (look.fixed ? scenery : moving).push(index);
    if (glow || look.flame) lit.push(index);
    const color = glow ? mix(colorOf(look, ids[index]), WHITE, glow * 0.6) : colorOf(look, ids[index]);
    radii[index] = "circle" in shape ? shape.circle : reachOf(shape);
    discColors[index] = "circle" in shape && !look.sensor ? color : NOT_A_DISC;
  }
  return { scenery, moving, lit, radii, discColors };
}

const sorted = new WeakMap<readonly Look[], ReturnType<typeof sortLooks>>();

/** The bodies' places, sorted by how they are drawn. It is worked out again only when a look has changed. */
export function groupsOf(picture: Picture) {
  const groups = sorted.get(picture.looks) ?? sortLooks(picture);
  sorted.set(picture.looks, groups);
  return groups;
}

/** Paints every body but the scenery. */
export function paintBodies(painting: Painting): void {
  const { context, picture, camera, pixel } = painting;
  const { moving, lit, radii } = groupsOf(picture);
  const [left, top] = camera.toWorld([0, 0]);
  const [right, bottom] = camera.toWorld([camera.width, camera.height]);
  const { x, y } = picture;
  const inView = (i: number) =>
    x[i] + radii[i] > left && x[i] - radii[i] < right && y[i] + radii[i] > bottom && y[i] - radii[i] < top;
  const seen = camera.zoom > 1 ? moving.filter(inView) : moving;
  const isCrowd = seen.length > MAX_RICH_BODIES;
  if (isCrowd) paintCrowd(painting, seen);
  else for (const index of seen) paintBody(context, picture.bodyAt(index), pixel);
  for (const index of lit) {
    const body = picture.bodyAt(index);
    if (body.look.flame) paintFlame(painting, body);
    if (body.look.glow && (!isCrowd || body.look.fixed)) paintGlow(context, body, pixel);
  }
}

function paintCrowd({ context, discs, picture, pixel }: Painting, indices: number[]): void {
  const { radii, discColors } = groupsOf(picture);
  const { x, y, angle, looks } = picture;
  let large = 0;
  for (const index of indices) {
    const isLarge = radii[index] > LARGE_RADIUS * pixel && large++ < MAX_RICH_BODIES;
    if (!isLarge && discColors[index] !== NOT_A_DISC) {
      discs.disc(x[index], y[index], radii[index], discColors[index]);
      continue;
    }
    const { shape } = looks[index];
    if (isLarge || !("box" in shape || "polygon" in shape)) {
      paintBody(context, picture.bodyAt(index), pixel);
      continue;
    }
    const [sin, cos] = [Math.sin(angle[index]), Math.cos(angle[index])];
    context.beginPath();
    for (const [u, v] of piecesOf(shape)[0].points)
      context.lineTo(x[index] + u * cos - v * sin, y[index] + u * sin + v * cos);
    context.fillStyle = tonesOf(context, colorOf(looks[index], picture.ids[index])).plain;
    context.fill();
  }
}

function paintFlame({ lights, picture, calm }: Painting, { id, look, position, angle }: DrawnBody): void {
  const reach = reachOf(look.shape);
  const puffs = 22;
  for (let puff = 0; puff < puffs; puff++) {
    const time = (calm ? 0 : picture.tick / 12) + puff / puffs;
    const age = time % 1;
    const sway = (noise(id + puff, Math.floor(time)) - 0.5) * age * 0.7;
    const at = add(position, rotate([-0.65 - age * 1.7, sway], angle), reach);
    lights.disc(...at, reach * 0.26 * (1 - age * 0.6), mix(0xffe9a8, 0xff4d2e, Math.min(1, age * 1.8)), 1 - age);
  }
}

/** Paints the paths that bodies have taken, fading with age. */
export function paintTrails(painting: Painting, trails: Trails): void {
  const { picture, pixel, context } = painting;
  const shades = 8;
  context.lineCap = "butt";
  for (const [id, { seconds, points }] of trails.byBody) {
    const body = picture.body(id);
    if (!body) continue;
    const path = points.filter(({ tick }) => tick < picture.tick).map(({ x, y }): [number, number] => [x, y]);
    path.push(body.position);
    const perShade = Math.ceil(Math.max(path.length, (seconds * TICKS_PER_SECOND) / 2) / shades);
    for (let shade = 0, end = path.length; end > 1; shade++, end -= perShade) {
      const color = css(colorOf(body.look, id), 0.65 * (1 - shade / shades));
      line(painting, path.slice(Math.max(0, end - perShade - 1), end), color, 2 * pixel);
    }
  }
  context.lineCap = "round";
}
