// Retakes the gallery's pictures from the running product:
//   node tests/browser/tools/gallery.js [SCENE...]
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { launchBrowser, visit } from "../support/browser.js";
import { useFreshAssets } from "../support/fresh-assets.js";
import { REPOSITORY, startServer } from "../support/server.js";

const rocket = (shell, at, color, delay = 0) => ({ type: "firework", shell, at, color, delay });

/** For the scenes that need more than two seconds of being left alone: seconds to wait, and commands to send. */
const POSES = {
  playground: [1.3],
  water: [
    4,
    { type: "spawn", body: { shape: { circle: 0.8 }, position: [24, 9], velocity: [-5, -8], density: 2.5 } },
    0.9,
  ],
  avalanche: [4],
  fireworks: [
    rocket("willow", [23, 17], "#ffd166"),
    0.3,
    rocket("chrysanthemum", [37, 25], "#ff6bcb"),
    rocket("ring", [51, 17], "#4cc9f0"),
    1.9,
  ],
  ships: [{ type: "keys", down: ["up"] }, 0.7],
  football: [{ type: "keys", down: ["right", "action"] }, 3.95],
  volleyball: [{ type: "keys", down: ["up"] }, 4.3],
  pool: [{ type: "grab", at: [0.965, 0.85] }, { type: "drag", to: [0.4, 0.853] }, { type: "release" }, 0.6],
  slingshot: [{ type: "grab", at: [6, 4.65] }, { type: "drag", to: [2.7, 3.8] }, { type: "release" }, 1],
  pinball: [{ type: "keys", down: ["down"] }, 1, { type: "keys", down: [] }, 1.5],
  maze: [{ type: "keys", down: ["down"] }, 0.6],
  collisions: [{ type: "grab", at: [16, 13] }, { type: "drag", to: [18.5, 11.5] }, 1],
  edges: [4],
  machines: [5.5],
  orbits: [11],
  motion: [4],
  pendulum: [1.4],
  freefall: [1.2],
  snow: [20],
  fire: [2.9],
  skeleton: [{ type: "keys", down: ["right"] }, 1.5],
};

/** Runs in the page. It waits by the room's own clock, and answers with the picture in WebP. */
async function pose(steps) {
  const { drawn, canvas, timeline } = window.ballroom;
  const tickNow = () => timeline.frameAt(performance.now()).tick;
  for (const step of steps) {
    const end = tickNow() + step * 60;
    if (typeof step !== "number") window.ballroom.send(step);
    else await new Promise((resolve) => drawn.listen(({ tick }) => tick >= end && resolve()));
  }
  const small = Object.assign(document.createElement("canvas"), { width: 480, height: 270 });
  Object.assign(small.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(canvas, 0, 0, 480, 270);
  return small.toDataURL("image/webp", 0.85).split(",")[1];
}

const server = await startServer();
const browser = await launchBrowser();
const names = process.argv.length > 2 ? process.argv.slice(2) : (await server.api("scenes")).map(({ name }) => name);
const room = await server.room("pendulum");
const page = await visit(browser, `${room.url}?display`, {
  viewport: { width: 960, height: 540 },
  prepare: useFreshAssets,
});
for (const name of names) {
  await page.waitForFunction(() => window.ballroom.drawnFrame.tick > 60);
  await room.command({ type: "load", scene: name });
  await page.waitForFunction(() => window.ballroom.drawnFrame.tick < 60);
  const picture = await page.evaluate(pose, POSES[name] ?? [2]);
  await writeFile(join(REPOSITORY, "web-client/static", `${name}.webp`), picture, "base64");
}
await browser.close();
await server.stop();
