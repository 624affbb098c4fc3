/** A weightless room with these bodies in it. */
export const space = (bodies, world = {}) => ({ world: { size: [32, 18], gravity: [0, 0], ...world }, bodies });

export const ball = (position, more = {}) => ({ shape: { circle: 1 }, position, ...more });

export const placeInCrowd = (i) => [1 + (i % 50) * 0.6, 1 + Math.floor(i / 50) * 0.6];

/** Enough balls for the batch renderer: red, green and blue in turn. */
export const crowd = () =>
  space(
    Array.from({ length: 1200 }, (_, i) =>
      ball(placeInCrowd(i), { shape: { circle: 0.2 }, color: ["#ff0000", "#00ff00", "#0000ff"][i % 3] }),
    ),
  );

/** A gas that covers a third of the room. */
export function gas(count, shape = { circle: 0.25 }) {
  const side = Math.sqrt((count * Math.PI * 0.25 ** 2 * 3) / (16 * 9));
  const size = [16 * side, 9 * side];
  const body = { shape, position: [size[0] / 2, size[1] / 2], restitution: 1, friction: 0 };
  return { ...space([], { size }), fills: [{ count, body, size: size.map((length) => length - 1), speed: [1, 4] }] };
}

/** Chains of twenty links, which start level and swing down. */
export function chains(count) {
  const perRow = 20 * Math.ceil(Math.sqrt(count) / 10);
  const placeOf = (i) => [(i % perRow) * 0.5 + Math.floor((i % perRow) / 20) + 1, 12 + Math.floor(i / perRow)];
  const links = Array.from({ length: count }, (_, i) => i);
  const world = { size: [placeOf(perRow - 1)[0] + 1, placeOf(count)[1] + 1], gravity: [0, -9.81] };
  return {
    ...space(
      links.map((i) => ball(placeOf(i), { shape: { circle: 0.2 } })),
      world,
    ),
    joints: links.map((i) => ({
      kind: "hinge",
      a: i % 20 ? i - 1 : undefined,
      b: i,
      anchor: [placeOf(i)[0] - 0.25, placeOf(i)[1]],
    })),
  };
}
