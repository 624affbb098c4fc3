/** Prints a Markdown table. */
export function printTable(columns, rows) {
  for (const cells of [columns, columns.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

export const rounded = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });

function judged(name, value, isMet, target) {
  if (!isMet) process.exitCode = 1;
  return [name, rounded(value), isMet ? target : `${target} **MISSED**`];
}

/** Rows of a measure, its result and its target. A miss makes the process fail. */
export const atLeast = (name, value, least) => judged(name, value, value >= least, `≥ ${rounded(least)}`);
export const atMost = (name, value, most) => judged(name, value, value <= most, `≤ ${rounded(most)}`);
export const noted = (name, value) => [name, rounded(value), ""];
