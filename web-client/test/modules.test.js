// The structure of the source: its top-level modules form layers, and it exports nothing that is unused.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

/** The text of each TypeScript file in a folder, by its path from there. */
const readSources = (folder) =>
  new Map(
    readdirSync(folder, { recursive: true })
      .filter((path) => /\.(tsx?|js)$/.test(path))
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(`${folder}/${path}`, "utf8")]),
  );

/** Returns a circular chain of imports between top-level files and folders, if there is one. Types count too. */
function findCycle(sources) {
  const imports = new Map();
  for (const [path, text] of sources) {
    const [importer] = path.split("/");
    for (const [, relative] of text.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g)) {
      const [imported] = posix.join(path, "..", relative).split("/");
      if (imported !== importer) imports.set(importer, new Set(imports.get(importer)).add(imported));
    }
  }
  const search = (chain, next) =>
    chain.includes(next)
      ? [...chain.slice(chain.indexOf(next)), next]
      : [...(imports.get(next) ?? [])].map((each) => search([...chain, next], each)).find(Boolean);
  return [...imports.keys()].map((start) => search([], start)).find(Boolean);
}

test("the top-level modules form no import cycle", () => {
  assert.equal(findCycle(readSources("src")), undefined);
});

test("a cycle is found through folders and type imports", () => {
  const sources = readSources("src").set("paint/extra/file.ts", 'import type { Tool } from "../../input/tool.ts";');
  assert.match(findCycle(sources).join(" "), /input paint|paint input/);
});

test("every exported value is used in another file", () => {
  const sources = readSources("src");
  const texts = [...sources.values(), ...readSources("test").values()];
  const unused = [...sources]
    .filter(([path]) => !path.startsWith("generated/"))
    .flatMap(([, text]) => [...text.matchAll(/^export (?:async |abstract )?(?:const|function|class) (\w+)/gm)])
    .map(([, name]) => name)
    .filter((name) => texts.filter((text) => new RegExp(`\\b${name}\\b`).test(text)).length < 2);
  assert.deepEqual(unused, []);
});
