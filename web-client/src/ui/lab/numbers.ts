/** Four significant digits, with rounding noise shown as zero. */
export const figure = (value: number) => String(Math.abs(value) < 5e-7 ? 0 : Number(value.toPrecision(4)));

/** The least number that is at least `value`, and is 1, 2 or 5 times a power of ten. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([1, 2, 5].find((factor) => factor * power >= value * 0.999) ?? 10)).toPrecision(1));
}

/** Round numbers from `low` to `high`, evenly spaced, and no more than `most` + 1 of them. */
export function divisions(low: number, high: number, most: number): number[] {
  const step = roundUp((high - low) / most);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) =>
    Number(((first + i) * step).toPrecision(12)),
  );
}
