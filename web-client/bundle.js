// Bundles the pages' scripts and styles. The build script runs this; so does the screenshot tool.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));

/** Returns every asset as a map from its name to its bytes. `packages` is the folder that holds `node_modules`. */
export function bundle(packages = here) {
  const esbuild = createRequire(join(packages, "package.json"))("esbuild");
  const outdir = join(here, "assets");
  const { outputFiles } = esbuild.buildSync({
    absWorkingDir: here,
    entryPoints: ["src/pages/viewer.tsx", "src/pages/remote.tsx", "src/pages/style.css"],
    nodePaths: [join(packages, "node_modules")],
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome105", "firefox121", "safari16"],
    outdir,
    write: false,
  });
  const assets = new Map(outputFiles.map((file) => [relative(outdir, file.path), Buffer.from(file.contents)]));
  for (const name of readdirSync(join(here, "static"))) {
    assets.set(name, readFileSync(join(here, "static", name)));
  }
  return assets;
}
