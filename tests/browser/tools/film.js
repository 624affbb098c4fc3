// Retakes the README's animation and picture from the running product. It needs `img2webp`, from libwebp, and a quiet
// machine:  node tests/browser/tools/film.js
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { launchBrowser, visit } from "../support/browser.js";
import { useFreshAssets } from "../support/fresh-assets.js";
import { button } from "../support/observe.js";
import { drawnBodies } from "../support/play.js";
import { REPOSITORY, startServer } from "../support/server.js";

/** Twelve frames a second at this width keep the animation to little over a megabyte. */
const FRAME_MS = 83;
const WIDTH = 672;

const server = await startServer();
const browser = await launchBrowser();
const folder = mkdtempSync(join(tmpdir(), "ballroom-film-"));
const room = await server.room("playground");
const open = (viewport) => visit(browser, room.url, { viewport, prepare: useFreshAssets });
const friends = [await open({ width: 200, height: 200 }), await open({ width: 200, height: 200 })];
const screen = await open({ width: 1000, height: 632 });

/** Runs in a friend's page: moves their hand along a curve, holding a body if one is given. */
async function sweep({ points, seconds, id }) {
  const { ballroom } = window;
  const along = (path, share) =>
    path.length === 1
      ? path[0]
      : along(
          path.slice(1).map((to, i) => to.map((end, axis) => path[i][axis] + (end - path[i][axis]) * share)),
          share,
        );
  if (id !== undefined) ballroom.send({ type: "grab", at: points[0], id });
  for (
    const began = performance.now();
    performance.now() - began < seconds * 1000;
    await new Promise(requestAnimationFrame)
  ) {
    const at = along(points, (performance.now() - began) / seconds / 1000);
    ballroom.send(id === undefined ? { type: "point", at } : { type: "drag", to: at });
  }
  if (id !== undefined) ballroom.send({ type: "release" });
}

async function plough(page, from, ...points) {
  const radii = await page.evaluate(() =>
    window.ballroom.drawnFrame.looks.map(({ shape, fixed }) => (fixed ? 0 : shape.circle)),
  );
  const { id, position } = (await drawnBodies(page))[radii.indexOf(Math.max(...radii.filter(Boolean)))];
  await page.evaluate(sweep, { points: [from, position], seconds: 0.7 });
  await page.evaluate(sweep, { points: [position, ...points], seconds: 1.7, id });
}

async function celebrate(page, from, ...rockets) {
  for (const [shell, color, at] of rockets) {
    await page.evaluate(sweep, { points: [from, [(from[0] + at[0]) / 2, 9], at], seconds: 0.9 });
    await page.evaluate((command) => window.ballroom.send(command), { type: "firework", shell, color, at });
    from = at;
  }
}

const frames = [];
const session = await screen.context().newCDPSession(screen);
session.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
  const time = metadata.timestamp * 1000;
  if (time - (frames.at(-1)?.time ?? 0) > FRAME_MS - 8) frames.push({ data, time });
  session.send("Page.screencastFrameAck", { sessionId }).catch(() => {});
});
await setTimeout(3000);
await room.command({ type: "reset" });
await session.send("Page.startScreencast", { format: "jpeg", quality: 95, maxWidth: WIDTH });
await setTimeout(1800);
await Promise.all([
  setTimeout(900).then(() => plough(friends[0], [14, 10], [20, -3], [34, 2], [20, 9])),
  celebrate(
    friends[1],
    [28, 8],
    ["chrysanthemum", "#4cc9f0", [23, 13]],
    ["willow", "#ffd166", [8, 13.5]],
    ["heart", "#ff6bcb", [16, 13]],
  ),
]);
await setTimeout(2600);
await session.send("Page.stopScreencast");

const files = frames.flatMap(({ data, time }, i) => {
  writeFileSync(join(folder, `${i}.jpg`), data, "base64");
  return ["-d", String(Math.round((frames[i + 1]?.time ?? time + FRAME_MS) - time)), join(folder, `${i}.jpg`)];
});
for (const page of friends) await page.context().close();
await screen.setViewportSize({ width: 1280, height: 760 });
await button(screen, "Scenes").click();
await screen.waitForLoadState("networkidle");
await setTimeout(1000);
await screen.screenshot({ path: join(folder, "gallery.png") });
await browser.close();
await server.stop();

const encode = (name, ...inputs) =>
  execFileSync("img2webp", ["-lossy", ...inputs, "-o", join(REPOSITORY, "docs", name)]);
// Every third frame is whole, since lossy differences leave ghosts of faded sparks.
encode("playground.webp", "-kmin", "2", "-kmax", "3", "-q", "45", "-m", "5", ...files);
encode("gallery.webp", "-q", "85", join(folder, "gallery.png"));
rmSync(folder, { recursive: true });
