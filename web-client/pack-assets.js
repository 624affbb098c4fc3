// Writes the bundled assets into the folder given, with the Rust table that embeds them.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { bundle } from "./bundle.js";

const CONTENT_TYPES = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".webp": "image/webp",
};

const out = process.argv[2];
mkdirSync(join(out, "assets"), { recursive: true });

function embed(name, bytes) {
  writeFileSync(join(out, "assets", name), bytes);
  return `include_bytes!("assets/${name}")`;
}

const rows = [...bundle(out)].map(([name, bytes]) => {
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  const gzip = extname(name) === ".webp" ? "None" : `Some(${embed(`${name}.gz`, gzipSync(bytes, { level: 9 }))})`;
  return `Asset { name: "${name}", content_type: "${CONTENT_TYPES[extname(name)]}", etag: r#"W/"${hash}""#,
    bytes: ${embed(name, bytes)}, gzip: ${gzip} },`;
});
writeFileSync(join(out, "assets.rs"), `&[\n${rows.join("\n")}\n]\n`);
