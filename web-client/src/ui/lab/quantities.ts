// What can be graphed, and the same as CSV.

import type { BodySample, Sample } from "../../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";

/** One line of a graph. `before` is the sample before, if there is one. */
type Line = (sample: Sample, before?: Sample) => number | undefined;

export interface Quantity {
  name: string;
  unit: string;
  lines: Record<string, Line>;
}

function ofBody(read: (body: BodySample) => number): Line {
  return ({ body }) => (body ? read(body) : undefined);
}

/** The mean rate of change since the sample before. */
function rateOf(line: Line): Line {
  return (sample, before) => {
    const [to, from] = [line(sample), before && line(before)];
    if (!before || to === undefined || from === undefined) return undefined;
    return ((to - from) * TICKS_PER_SECOND) / (sample.totals.tick - before.totals.tick);
  };
}

const velocity = { x: ofBody((body) => body.velocity[0]), y: ofBody((body) => body.velocity[1]) };

const energy = (of: (sample: Sample) => { kinetic: number; potential: number } | null | undefined) => ({
  Kinetic: (sample: Sample) => of(sample)?.kinetic,
  Potential: (sample: Sample) => of(sample)?.potential,
  Total(sample: Sample) {
    const parts = of(sample);
    return parts ? parts.kinetic + parts.potential : undefined;
  },
});

export const BODY_QUANTITIES: Quantity[] = [
  {
    name: "Position",
    unit: "m",
    lines: { x: ofBody((body) => body.position[0]), y: ofBody((body) => body.position[1]) },
  },
  { name: "Velocity", unit: "m/s", lines: velocity },
  { name: "Acceleration", unit: "m/s²", lines: { x: rateOf(velocity.x), y: rateOf(velocity.y) } },
  { name: "Energy", unit: "J", lines: energy(({ body }) => body) },
  { name: "Angle", unit: "rad", lines: { Angle: ofBody((body) => body.angle) } },
  { name: "Spin", unit: "rad/s", lines: { Spin: ofBody((body) => body.spin) } },
];

export const ROOM_QUANTITIES: Quantity[] = [
  { name: "Room energy", unit: "J", lines: energy(({ totals }) => totals) },
  {
    name: "Room momentum",
    unit: "kg m/s",
    lines: { x: ({ totals }) => totals.momentum[0], y: ({ totals }) => totals.momentum[1] },
  },
];

/** The column that goes with any graph of a body. */
export const MASS: Quantity = { name: "Mass", unit: "kg", lines: { Mass: ofBody((body) => body.mass) } };

/** A row for each sample, and a column for the time and for each line. */
export function toCsv(samples: Sample[], quantities: Quantity[]): string {
  const columns = quantities.flatMap(({ name, unit, lines }) =>
    Object.entries(lines).map(([part, line]) => ({
      // Without a byte order mark, a spreadsheet misreads anything but ASCII.
      heading: `${part === name ? name : `${name} ${part}`} (${unit.replace("²", "^2")})`,
      line,
    })),
  );
  const rows = samples.map((sample, i) => [
    sample.totals.tick / TICKS_PER_SECOND,
    ...columns.map(({ line }) => line(sample, samples[i - 1]) ?? ""),
  ]);
  return [["Time (s)", ...columns.map(({ heading }) => heading)], ...rows].map((row) => `${row.join()}\n`).join("");
}
