// Times the viewer in headless Chromium with no GPU, at 1280×720, and prints Markdown tables:
//   BALLROOM=target/release/ballroom node tests/browser/tools/bench.js [balls crowds sparks water join recovery scenes] [SCENE...]
// With FRESH set, it times the working tree's viewer in place of the one in the binary.
import { setTimeout } from "node:timers/promises";
import { launchBrowser, visit } from "../support/browser.js";
import { useFreshAssets } from "../support/fresh-assets.js";
import { startRelay } from "../support/relay.js";
import { chains, gas, space } from "../support/scenes.js";
import { startServer } from "../support/server.js";
import { atLeast, atMost, noted, printTable, rounded } from "../support/table.js";
import { tenfold } from "../support/tenfold.js";

const [browser, server] = await Promise.all([launchBrowser(), startServer()]);

async function inPage(url, measure, prepare) {
  const page = await visit(browser, url, {
    prepare: (blank) => Promise.all([process.env.FRESH && useFreshAssets(blank), prepare?.(blank)]),
  });
  const result = await measure(page);
  await page.context().close();
  return result;
}

async function inRoom(scene, measure) {
  const room = await server.room(scene);
  const result = await measure(room);
  await room.delete();
  return result;
}

/** Runs in the page. Frames a second include the decoding of snapshots, and all that the browser does to show them. */
async function timeFrames(seconds) {
  const { drawn, renderer } = window.ballroom;
  const { paint, canvas, decorations } = renderer;
  const paintings = [];
  // While there is a decoration, even a room at rest is painted.
  decorations.add(() => {});
  renderer.paint = (...given) => {
    const began = performance.now();
    paint.apply(renderer, given);
    // Canvas defers its work until someone asks for pixels.
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    paintings.push(performance.now() - began);
  };
  await drawn.next();
  const began = performance.now();
  while (performance.now() - began < seconds * 1000) await drawn.next();
  renderer.paint = paint;
  return {
    rate: ((paintings.length - 1) * 1000) / (performance.now() - began),
    painting: paintings.sort((a, b) => a - b)[paintings.length >> 1],
  };
}

/** Runs in the page: swaps the batch renderer for the obvious one. */
function usePlainArcs() {
  const fills = new Map();
  window.ballroom.renderer.batchRenderer = {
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

/** Runs in the page, first: notes when it asks to join, and when it has its first picture. */
function noteFirstPicture() {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      window.askedToJoin ??= performance.now();
      super(url);
    }
  };
  window.firstPicture = new Promise((resolve) => {
    const marked = { subtree: true, attributeFilter: ["data-ready"] };
    new MutationObserver(() => resolve(performance.now())).observe(document, marked);
  });
}

async function timed(action) {
  const began = performance.now();
  await action();
  return performance.now() - began;
}

/** Each gives rows of a measure, its result and its target. */
const benchmarks = {
  async balls() {
    const time = (count, plainToo) =>
      inRoom(gas(count), ({ url }) =>
        inPage(url, async (page) => {
          await setTimeout(1000);
          const packed = await page.evaluate(timeFrames, 2);
          return [packed, plainToo && (await page.evaluate(usePlainArcs).then(() => page.evaluate(timeFrames, 1.5)))];
        }),
      );
    const [[usual], [many, plain]] = [await time(10_000), await time(50_000, true)];
    return [
      atLeast("10,000 moving balls, frames a second", usual.rate, 59),
      noted("50,000 moving balls, frames a second", many.rate),
      atLeast("The same, as a multiple of plain Canvas `arc`", many.rate / plain.rate, 3),
    ];
  },

  async crowds() {
    const scenes = {
      boxes: gas(10_000, { box: [0.4, 0.3] }),
      triangles: gas(10_000, {
        polygon: [
          [-0.21, -0.12],
          [0.21, -0.12],
          [0, 0.25],
        ],
      }),
      "hinged links": chains(10_000),
    };
    const rows = [];
    for (const [name, scene] of Object.entries(scenes)) {
      const { rate } = await inRoom(scene, ({ url }) =>
        inPage(url, (page) => setTimeout(500).then(() => page.evaluate(timeFrames, 1))),
      );
      rows.push(noted(`10,000 ${name}, frames a second`, rate));
    }
    return rows;
  },

  sparks: () =>
    inRoom(space([], { theme: "night" }), (room) =>
      inPage(room.url, async (page) => {
        // 40 peonies a second, of 250 stars that burn for 2 s.
        for (let rocket = 0; rocket < 240; rocket++)
          await room.command({ type: "firework", shell: "peony", delay: rocket / 40 });
        await setTimeout(3000);
        return [noted("20,000 sparks, frames a second", (await page.evaluate(timeFrames, 2)).rate)];
      }),
    ),

  water: () =>
    inRoom(
      { world: { size: [66.6, 12] }, liquids: [{ position: [16.65, 3], size: [33.3, 6], spacing: 0.1 }] },
      ({ url }) =>
        inPage(url, async (page) => [
          atLeast("A breaking dam of 20,000 particles, frames a second", (await page.evaluate(timeFrames, 5)).rate, 59),
        ]),
    ),

  join: () =>
    inRoom(gas(10_000), async ({ url }) => {
      const read = async () => ({
        navigating: await window.firstPicture,
        joining: (await window.firstPicture) - window.askedToJoin,
        bytes: performance.getEntries().reduce((sum, { encodedBodySize = 0 }) => sum + encodedBodySize, 0),
      });
      const visits = [];
      while (visits.length < 7)
        visits.push(
          await inPage(
            url,
            (page) => page.evaluate(read),
            (page) => page.addInitScript(noteFirstPicture),
          ),
        );
      const median = (key) => visits.map((each) => each[key]).sort((a, b) => a - b)[visits.length >> 1];
      return [
        noted("From navigation to the first picture of 10,000 balls, with nothing cached, ms", median("navigating")),
        atMost("Of which from opening the socket, ms", median("joining"), 200),
        atMost("The page, gzipped, KB", median("bytes") / 1000, 100),
      ];
    }),

  recovery: () =>
    inRoom("gas", async (room) => {
      let stopRelay;
      const relay = await startRelay({ after: (stop) => (stopRelay = stop) }, server);
      return inPage(`${relay.base}/r/${room.id}`, async (page) => {
        const status = (wanted) => page.waitForFunction((it) => window.ballroom.client.status === it, wanted);
        await page.evaluate(() => window.ballroom.close());
        const shown = await timed(() =>
          page.evaluate(() => window.ballroom.setVisible(true)).then(() => status("live")),
        );
        relay.isDown = true;
        const [noticed] = await Promise.all([timed(() => status("reconnecting")), setTimeout(20_000)]);
        relay.isDown = false;
        const back = await timed(() => status("live"));
        stopRelay();
        return [
          atMost("From a hidden tab to live, ms", shown, 500),
          atMost("From a silent link to “Reconnecting”, ms", noticed, 5000),
          atMost("From its recovery, 20 s later, to live, ms", back, 3000),
        ];
      });
    }),
};

async function timeScene(name) {
  const time = (room) =>
    inPage(room.url, async (page) => {
      await setTimeout(500);
      const { rate, painting } = await page.evaluate(timeFrames, 0.75);
      return [rounded(painting), Math.round(rate)];
    });
  return inRoom(name, async (room) => {
    const big = tenfold(await room.scene());
    const usual = await time(room);
    await room.command({ type: "pause" });
    return [name, ...usual, ...(await inRoom(big, time))];
  });
}

const asked = process.argv.slice(2);
const isAsked = (...names) => asked.length === 0 || names.some((name) => asked.includes(name));
const [results, scenes] = [[], []];
for (const [name, run] of Object.entries(benchmarks)) if (isAsked(name)) results.push(...(await run()));
for (const { name } of await server.api("scenes")) if (isAsked("scenes", name)) scenes.push(await timeScene(name));
if (results.length > 0) printTable(["Measure", "Result", "Target"], results);
if (scenes.length > 0)
  printTable(["Scene", "Painting, ms", "Frames a second", "Ten times the size: ms", "Frames a second"], scenes);
await Promise.all([browser.close(), server.stop()]);
