import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./server.js";

/** The code blocks in one language of docs/embed.md, pointed at a room on a real server. */
export function examples(language, roomUrl = "") {
  const manual = readFileSync(join(REPOSITORY, "docs/embed.md"), "utf8");
  return Array.from(manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) =>
    code
      .replaceAll("https://rooms.example.com/r/main", roomUrl)
      .replaceAll("https://rooms.example.com", roomUrl.split("/r/")[0]),
  );
}
