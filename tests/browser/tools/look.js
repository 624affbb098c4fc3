// Opens a scene in Chromium as its host, plays it, and saves a screenshot:
//   node tests/browser/tools/look.js SCENE out.png [--phone] [--play 'await tap([16, 12]); await wait(1.5)']
// SCENE is a built-in scene's name or a file. The script may use what is in `actions` below.
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchBrowser, PHONE, visit } from "../support/browser.js";
import { useFreshAssets } from "../support/fresh-assets.js";
import { drag, drawnBodies, hold, hover, tap } from "../support/play.js";
import { startServer } from "../support/server.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { phone: { type: "boolean" }, play: { type: "string", default: "await wait(1)" } },
});
const [scene, path] = positionals;
const key = crypto.randomUUID();
const server = await startServer("--scene", scene, "--host-key", key);
const browser = await launchBrowser();
const open = (address, options) => visit(browser, server.base + address, { prepare: useFreshAssets, ...options });
const page = await open(`/#key=${key}`, values.phone && PHONE);

const actions = {
  page,
  open,
  wait: (seconds) => setTimeout(seconds * 1000),
  tap: (point) => tap(page, point),
  hover: (point) => hover(page, point, 8),
  hold: (...points) => hold(page, ...points),
  drag: (...points) => drag(page, ...points),
  press: (code, seconds) => page.keyboard.press(code, { delay: seconds * 1000 }),
  send: (command) => page.evaluate((sent) => window.ballroom.send(sent), command),
  bodies: () => drawnBodies(page),
  shot: (file) => page.screenshot({ path: file }),
};
try {
  const AsyncFunction = (async () => {}).constructor;
  await new AsyncFunction(...Object.keys(actions), values.play)(...Object.values(actions));
} finally {
  await actions.shot(path);
  for (const error of page.errors) console.error(error);
  await browser.close();
  await server.stop();
}
