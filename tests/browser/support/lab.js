// Reading the Lab's graphs.
import { readFile } from "node:fs/promises";
import { button } from "./observe.js";

export const graph = (page, quantity) => page.getByRole("figure", { name: new RegExp(`^${quantity},`) });

/** The number beside a line's name. */
export const valueIn = async (page, quantity, line) =>
  Number(await graph(page, quantity).locator(`span:text-is("${line}") + data`).textContent());

/** How many points a graph's first line has. */
export const graphedPoints = async (page, quantity) =>
  (await graph(page, quantity).locator(".line").first().getAttribute("d")).split(/[ML]/).length - 1;

/** Clicks a button that saves CSV. Returns the file's name, and its rows as numbers by heading. */
export async function downloadedCsv(page, label) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  const [headings, ...lines] = (await readFile(await saved.path(), "utf8"))
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const rows = lines.map((cells) => Object.fromEntries(headings.map((heading, i) => [heading, Number(cells[i])])));
  return { name: saved.suggestedFilename(), rows };
}
