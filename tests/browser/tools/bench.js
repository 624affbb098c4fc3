// Times the viewer in headless Chromium with no GPU, at 1280×720, against a release build of the server:
//   BALLROOM=target/release/ballroom node tests/browser/tools/bench.js [balls] [sparks] [recovery] [scenes]
import { setTimeout } from "node:timers/promises";
import { launchBrowser, visit } from "../support/browser.js";
import { useFreshAssets } from "../support/fresh-assets.js";
import { startRelay } from "../support/relay.js";
import { ball, space } from "../support/scenes.js";
import { startServer } from "../support/server.js";

const browser = await launchBrowser();
const open = (url) => visit(browser, url, { prepare: useFreshAssets });

/** Runs in the page. Frames a second include the decoding of snapshots, and all that the browser does to show them. */
async function timeFrames(seconds) {
  const { drawn, renderer } = window.ballroom;
  const paint = renderer.paint;
  let [frames, painting] = [0, 0];
  renderer.paint = (...given) => {
    const began = performance.now();
    paint.apply(renderer, given);
    // Canvas defers its work until someone asks for pixels.
    if (frames % 10 === 0) renderer.canvas.getContext("2d").getImageData(0, 0, 1, 1);
    if (frames % 10 === 0) painting += performance.now() - began;
  };
  const stop = drawn.listen(() => frames++);
  const began = performance.now();
  await new Promise((resolve) => window.setTimeout(resolve, seconds * 1000));
  stop();
  renderer.paint = paint;
  const round = (value) => Number(value.toFixed(1));
  return {
    "frames/s": round((frames * 1000) / (performance.now() - began)),
    "paint ms": round(painting / Math.ceil(frames / 10)),
  };
}

/** Runs in the page: swaps the packed painter for the obvious one. */
function usePlainArcs() {
  const fills = new Map();
  window.ballroom.renderer.packed = {
    paint({ count, floats, words }, _, camera, context) {
      camera.inMetres(context);
      for (let at = 0; at < count * 6; at += 6) {
        const color = words[at + 5] & 0xffffff;
        if (!fills.has(color)) fills.set(color, `#${color.toString(16).padStart(6, "0")}`);
        context.fillStyle = fills.get(color);
        context.beginPath();
        context.arc(floats[at], floats[at + 1], floats[at + 4], 0, Math.PI * 2);
        context.fill();
      }
    },
  };
}

/** A gas that covers a third of the room. */
function gas(count) {
  const side = Math.sqrt((count * Math.PI * 0.25 ** 2 * 3) / (16 * 9));
  const size = [16 * side, 9 * side];
  const body = ball([size[0] / 2, size[1] / 2], { shape: { circle: 0.25 }, restitution: 1, friction: 0 });
  return { ...space([], { size }), fills: [{ count, body, size: size.map((length) => length - 1), speed: [1, 4] }] };
}

async function inRoom(scene, measure) {
  const server = await startServer();
  const room = await server.room(scene);
  const page = await open(room.url);
  await measure(page, room, server);
  await page.context().close();
  await server.stop();
}

const rows = {};
const benchmarks = {
  async balls() {
    for (const count of [10_000, 50_000]) {
      await inRoom(gas(count), async (page) => {
        await setTimeout(1500);
        rows[`${count} balls`] = await page.evaluate(timeFrames, 4);
        await page.evaluate(usePlainArcs);
        rows[`${count} balls, Canvas arc`] = await page.evaluate(timeFrames, 3);
      });
    }
  },

  sparks: () =>
    inRoom(space([], { theme: "night" }), async (page, room) => {
      // 40 peonies a second, of 250 stars that burn for 2 s.
      for (let rocket = 0; rocket < 280; rocket++)
        await room.command({ type: "firework", shell: "peony", delay: rocket / 40 });
      await setTimeout(3000);
      rows["20000 sparks"] = await page.evaluate(timeFrames, 3);
    }),

  recovery: () =>
    inRoom("gas", async (page, room, server) => {
      const time = async (action) => {
        const began = performance.now();
        await action();
        return { ms: Math.round(performance.now() - began) };
      };
      const status = (wanted) => page.waitForFunction((it) => window.ballroom.client.status === it, wanted);
      const live = async () => {
        await status("live");
        await page.evaluate(() => new Promise((resolve) => window.ballroom.client.frames.listen(() => resolve())));
      };
      await page.evaluate(() => window.ballroom.client.sleep());
      rows["hidden tab to live"] = await time(() => page.evaluate(() => window.ballroom.client.wake()).then(live));
      let stopRelay;
      const relay = await startRelay({ after: (stop) => (stopRelay = stop) }, server);
      await page.goto(`${relay.base}/r/${room.id}`);
      await live();
      relay.isDown = true;
      rows["silent link to “Reconnecting”"] = await time(() => status("reconnecting"));
      await setTimeout(16_500);
      relay.isDown = false;
      rows["recovered link to live"] = await time(live);
      stopRelay();
    }),

  async scenes() {
    await inRoom(space([]), async (page, room, server) => {
      for (const { name } of await server.api("scenes")) {
        await room.command({ type: "load", scene: name });
        await setTimeout(1000);
        rows[name] = await page.evaluate(timeFrames, 1.5);
      }
    });
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) await benchmarks[name]();
console.table(rows);
await browser.close();
