// Bundles the pages' scripts and styles. The build script runs this; so does the screenshot tool.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));

/** Returns every asset as a map from its name to its bytes. `packages` is the folder that holds `node_modules`. */
export function bundle(packages = here) {
  const esbuild = createRequire(join(packages, "package.json"))("esbuild");
  const assets = new Map();
  const build = (entries, options) => {
    const { outputFiles } = esbuild.buildSync({
      absWorkingDir: here,
      entryPoints: entries.map((name) => `src/pages/${name}`),
      nodePaths: [join(packages, "node_modules")],
      bundle: true,
      minify: true,
      target: ["chrome111", "firefox125", "safari16.4"],
      outdir: "assets",
      write: false,
      ...options,
    });
    for (const { path, contents } of outputFiles) assets.set(basename(path), Buffer.from(contents));
  };
  build(["remote.tsx", "copy.tsx", "play.tsx", "style.css"], { format: "esm" });
  // What the viewer imports on demand is split off, and what both parts use goes in `chunk-HASH.js`. With the hash, a
  // page that outlives an upgrade cannot mix two releases.
  build(["viewer.tsx"], { format: "esm", splitting: true });
  // A classic script, so that a plain tag loads it. It carries its styles inside it.
  build(["embed.ts"], { format: "iife", define: { STYLES: JSON.stringify(String(assets.get("style.css"))) } });
  for (const name of readdirSync(join(here, "static"))) {
    assets.set(name, readFileSync(join(here, "static", name)));
  }
  return assets;
}
