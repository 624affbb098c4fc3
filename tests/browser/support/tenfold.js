const [ACROSS, DOWN, COPIES] = [4, 3, 10];
const LISTS = [
  "bodies",
  "joints",
  "regions",
  "labels",
  "counters",
  "emitters",
  "cloths",
  "dots",
  "liquids",
  "taps",
  "drains",
];
const PLACES = ["position", "anchor", "anchor_b", "min", "max"];
const NAMES = ["name", "a", "b", "body", "region"];

/** An exported scene ten times over: ten walled copies in one room, with ten times the rockets and all the figures allowed. */
export function tenfold(scene) {
  const [width, height] = scene.world.size;
  const corners = Array.from({ length: COPIES }, (_, copy) => [
    (copy % ACROSS) * width,
    Math.floor(copy / ACROSS) * height,
  ]);

  function moved(part, copy) {
    const entries = Object.entries(part).map(([key, value]) => {
      if (PLACES.includes(key)) return [key, value.map((length, axis) => length + corners[copy][axis])];
      if (key === "start" || key === "nozzle") return [key, moved(value, copy)];
      if (key === "pins") return [key, value.map((pin) => moved(pin, copy))];
      if (key === "state") return [key, undefined];
      if (!NAMES.includes(key) || value === "world" || copy === 0) return [key, value];
      return [key, typeof value === "number" ? value + copy * scene.bodies.length : `${value}, copy ${copy}`];
    });
    return Object.fromEntries(entries);
  }

  const big = structuredClone(scene);
  big.world.size = [ACROSS * width, DOWN * height];
  for (const list of LISTS)
    big[list] = corners.flatMap((_, copy) => (scene[list] ?? []).map((part) => moved(part, copy)));
  // biome-ignore format: the corners read best on one line
  const walls = { chain: { points: [[0, 0], [width, 0], [width, height], [0, height]], closed: true } };
  if (scene.world.boundary === "bounce")
    big.bodies.push(...corners.map((position) => ({ shape: walls, position, fixed: true })));
  if (big.fireworks?.auto) big.fireworks.auto = Math.max(0.1, big.fireworks.auto / COPIES);
  if (big.figure) big.figure.extras = 16;
  return big;
}
