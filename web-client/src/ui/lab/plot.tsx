export interface Series {
  name: string;
  color: string;
  values: number[];
}

const WIDTH = 288;
const HEIGHT = 64;
/** Samples further apart than this fraction of the width are not joined, since nothing is known between them. */
const MAX_GAP = 0.1;

/** Four significant digits, with rounding noise shown as zero. */
export const figure = (value: number) => String(Math.abs(value) < 5e-5 ? 0 : Number(value.toPrecision(4)));

/** Lines over a shared axis that always includes zero. `times` runs from 0 at the left to 1 at the right. */
export function Plot({ title, times, series }: { title: string; times: number[]; series: Series[] }) {
  const all = series.flatMap(({ values }) => values);
  // A flat line at nearly zero must stay flat, not have its noise stretched to fill the plot.
  const [low, high] = [Math.min(0, ...all), Math.max(0.01, ...all)];
  const heightOf = (value: number) => (4 + ((HEIGHT - 8) * (high - value)) / (high - low)).toFixed(1);
  return (
    <figure class="plot">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title}, over the last few seconds`}>
        <path d={`M0 ${heightOf(0)}H${WIDTH}`} stroke="#ffffff24" />
        {series.map(({ name, color, values }) => (
          <path
            key={name}
            stroke={color}
            d={values
              .map(
                (value, i) =>
                  `${times[i] - times[i - 1] < MAX_GAP ? "L" : "M"}${(times[i] * WIDTH).toFixed(1)} ${heightOf(value)}h0`,
              )
              .join("")}
          />
        ))}
      </svg>
      <dl>
        {series.map(({ name, color, values }) => (
          <div key={name}>
            <dt style={{ color }}>{name}</dt>
            <dd>{figure(values.at(-1) ?? 0)}</dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}
