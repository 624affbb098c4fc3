import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { it } from "node:test";
import { promisify } from "node:util";
import { INSECURE_HOST, PHONE } from "./support/browser.js";
import { button, drawnProps, scanQrCode, sees } from "./support/observe.js";
import { fingers, toScreen } from "./support/play.js";
import { space } from "./support/scenes.js";
import { BINARY } from "./support/server.js";
import { assertNear, suite, suiteWithAndWithoutWebGl, until } from "./support/suite.js";

const PUBLIC_URL = "http://192.168.1.20:8080";
const NIGHT = space([], { theme: "night" });
const SHELLS = "peony chrysanthemum willow palm ring crossette crackle strobe horsetail comet heart text".split(" ");

const rocketOn = (page, shell) =>
  until(async () => (await drawnProps(page, "firework")).find((rocket) => rocket.shell === shell));

/** Runs in the page: paints the room's present props at each of some ticks, and gives a small grey copy of each. */
function thumbnailsAt(ticks) {
  const { renderer, drawnFrame: frame, trails, canvas } = window.ballroom;
  const small = new OffscreenCanvas(64, 36).getContext("2d", { willReadFrequently: true });
  small.imageSmoothingQuality = "high";
  return ticks.map((tick) => {
    renderer.paint(Object.assign(Object.create(frame), { tick }), trails);
    small.drawImage(canvas, 0, 0, 64, 36);
    const { data } = small.getImageData(0, 0, 64, 36);
    return Array.from({ length: 64 * 36 }, (_, i) => (data[i * 4] + data[i * 4 + 1] + data[i * 4 + 2]) / 3);
  });
}

/** Runs in the page: the light that the room's one rocket adds to the sky as each shell, with all else the same. */
function sparksOf(shells) {
  const { renderer, drawnFrame: frame, trails, canvas } = window.ballroom;
  const [id, rocket] = [...frame.props].find(([, { type }]) => type === "firework");
  const small = new OffscreenCanvas(128, 72).getContext("2d", { willReadFrequently: true });
  small.imageSmoothingQuality = "high";
  const paint = (changes) => {
    const props = new Map(frame.props).set(id, { ...rocket, seed: 1, ...changes });
    // By now the flash, which every shell has, is over.
    renderer.paint(Object.assign(Object.create(frame), { props, tick: rocket.burst_tick + 70 }), trails);
    small.drawImage(canvas, 0, 0, 128, 72);
    return [...small.getImageData(0, 0, 128, 72).data];
  };
  const sky = paint({ launch_tick: Infinity, burst_tick: Infinity });
  return shells.map((shell) => paint({ shell }).map((value, i) => Math.abs(value - sky[i])));
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

function assertTwelveUnlike(pictures) {
  assert.equal(pictures.length, 12);
  for (const [i, a] of pictures.entries()) {
    assert.ok(sum(a) > 0, `shell ${i} is dark`);
    for (const [j, b] of pictures.slice(0, i).entries()) {
      const unlike = sum(a.map((value, k) => Math.abs(value - b[k]))) / sum(a.map((value, k) => Math.max(value, b[k])));
      assert.ok(unlike > 0.45, `shells ${j} and ${i} differ by only ${unlike}`);
    }
  }
}

suiteWithAndWithoutWebGl(
  "a party",
  (world) => {
    it("has a big screen whose code leads a phone to launch a rocket with its name and message", async () => {
      const room = await world.server.room(NIGHT);
      const screen = await world.open(room.hostUrl);
      await button(screen, "Share").click();
      await button(screen, "Start display mode").click();
      await screen.waitForFunction(() => document.fullscreenElement);
      assert.equal(await button(screen, "Hand").count(), 0);
      const link = await scanQrCode(screen);
      assert.equal(link, `${PUBLIC_URL}/r/${room.id}/remote`);
      await screen.evaluate(() => {
        const { start } = AudioBufferSourceNode.prototype;
        window.sounds = 0;
        AudioBufferSourceNode.prototype.start = function (...when) {
          window.sounds++;
          start.apply(this, when);
        };
      });

      const phone = await world.open(link.replace(PUBLIC_URL, world.server.base), PHONE);
      await phone.getByLabel("Your name").fill("<i>نور</i> 🎉");
      await button(phone, "Willow").tap();
      await button(phone, "Green").tap();
      // The word shows for only a moment, so the page itself looks out for it.
      const reloading = await phone.evaluateHandle(() => {
        const seen = { once: false };
        const look = () => (seen.once ||= document.body.textContent.includes("Reloading"));
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
        return seen;
      });
      await phone.touchscreen.tap(...(await toScreen(phone, [8, 12])));
      await until(async () => (await reloading.jsonValue()).once);
      const willow = await rocketOn(screen, "willow");
      assert.deepEqual([willow.by, willow.color], ["<i>نور</i> 🎉", "#5fe0a8"]);
      assertNear(willow.at, [8, 12], 0.2);
      await screen.waitForFunction((tick) => window.ballroom.drawnFrame.tick > tick, willow.burst_tick);
      assert.equal(await screen.evaluate(() => window.sounds), 0, "it is silent until sound is switched on");

      await button(screen, "Sound").click();
      await phone.getByRole("textbox", { name: "Message" }).fill("<b>שלום</b> 🎂");
      await sees(phone, "Tap or flick");
      const touch = await fingers(phone);
      await touch("Start", await toScreen(phone, [16, 2]));
      await touch("Move", await toScreen(phone, [20, 8]));
      await touch("End");
      const message = await rocketOn(screen, "text");
      assert.equal(message.text, "<b>שלום</b> 🎂");
      assert.ok(message.at[0] > 20 && message.at[1] > 8, "a flick carries on past the finger");
      await screen.waitForFunction(() => window.sounds > 0);
      assert.equal(await phone.evaluate(() => window.ballroom.client.frame), undefined, "the phone takes no snapshots");

      await room.command({ type: "settings", messages: false });
      await phone.getByPlaceholder("The host has turned messages off").waitFor();
      assert.equal(await button(phone, "Message").count(), 0);
    });

    it("bursts on the same tick on every screen, even one that joins late", async () => {
      const room = await world.server.room(NIGHT);
      const early = await world.open(`${room.url}?display`);
      await room.command({ type: "pause" });
      await room.command({ type: "firework", shell: "crackle" });
      await room.command({ type: "step" });
      const { burst_tick } = await rocketOn(early, "crackle");
      const late = await world.open(`${room.url}?display`);
      const ticks = [burst_tick - 1, burst_tick + 20, burst_tick + 90];
      const [first, second] = await Promise.all([early, late].map((page) => page.evaluate(thumbnailsAt, ticks)));
      assert.deepEqual(first, second);
      assert.ok(sum(first[1]) > sum(first[0]) + 500, "the burst lights the sky");
    });
  },
  { flags: ["--public-url", PUBLIC_URL] },
);

suite(
  "a big screen on plain HTTP",
  (world) => {
    it("has no wake lock, so it plays a video stream to stay awake until display mode ends", async () => {
      const { url } = await world.server.room(NIGHT);
      const page = await world.open(`${url.replace("127.0.0.1", INSECURE_HOST)}?display`);
      assert.equal(await page.evaluate(() => "wakeLock" in navigator), false);
      await page.waitForFunction(() => {
        const { paused, videoWidth, srcObject } = document.querySelector("video") ?? {};
        return !paused && videoWidth > 0 && srcObject.active;
      });
      await button(page, "Leave display mode").click();
      await page.locator("video").waitFor({ state: "detached" });
    });
  },
  { flags: ["--public-url", `http://${INSECURE_HOST}`] },
);

suite("the sky", (world) => {
  const small = { viewport: { width: 640, height: 360 } };

  it("offers twelve shells that all look different on the controller", async () => {
    const room = await world.server.room(NIGHT);
    // The controller starts on a random colour.
    const prepare = (blank) => blank.addInitScript(() => Object.assign(Math, { random: () => 0.5 }));
    const phone = await world.open(`${room.url}/remote`, { ...PHONE, prepare });
    // The controller's pictures are all drawn from one seed and colour, so they differ only by shell.
    const pictures = await until(() =>
      phone.evaluate(() => {
        const cells = [...document.querySelectorAll("canvas")].map((canvas) => {
          const small = new OffscreenCanvas(33, 33).getContext("2d");
          small.imageSmoothingQuality = "high";
          small.fillRect(0, 0, 33, 33);
          small.drawImage(canvas, 0, 0, 33, 33);
          return [...small.getImageData(0, 0, 33, 33).data].filter((_, i) => i % 4 < 3);
        });
        return cells.every((cell) => cell.some(Boolean)) && cells;
      }),
    );
    assertTwelveUnlike(pictures);
  });

  it("draws one rocket differently as each of the twelve shells", async () => {
    const room = await world.server.room(NIGHT);
    const page = await world.open(`${room.url}?display`, small);
    await room.command({ type: "pause" });
    await room.command({ type: "firework", at: [16, 10], shell: "text", text: "Hello", color: "#ffffff" });
    await room.command({ type: "step" });
    await rocketOn(page, "text");
    const pictures = await page.evaluate(sparksOf, SHELLS);
    assertTwelveUnlike(pictures);
  });

  it("flashes at most three times a second, and not at all with reduced motion", async () => {
    const room = await world.server.room(NIGHT);
    await room.command({ type: "pause" });
    const delays = [0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1.05, 1.2, 1.6, 1.96, 2.32, 2.68];
    for (const delay of delays)
      await room.command({ type: "firework", at: [16, 10], shell: "strobe", color: "#ffffff", delay });
    const flashes = async (options) => {
      const page = await world.open(`${room.url}?display`, { ...small, ...options });
      const [{ burst_tick }] = await drawnProps(page, "firework");
      const ticks = Array.from({ length: 180 }, (_, i) => burst_tick - 2 + i);
      const light = (await page.evaluate(thumbnailsAt, ticks)).map((cells) => sum(cells) / cells.length);
      // A flash is a sudden rise of the whole sky: here, by more than half a level out of 255 in one tick.
      const rises = ticks.filter((_, i) => light[i] - light[i - 1] > 0.5);
      return rises.filter((tick) => !rises.includes(tick - 1));
    };
    const usual = await flashes();
    assert.ok(usual.length >= 2, "it does flash");
    for (const tick of usual)
      assert.ok(usual.filter((other) => other >= tick && other < tick + 60).length <= 3, `${usual}`);
    assert.deepEqual(await flashes({ reducedMotion: "reduce" }), []);
  });

  it("plays a show from a file", async (test) => {
    const folder = await mkdtemp(join(tmpdir(), "ballroom-"));
    test.after(() => rm(folder, { recursive: true }));
    const file = join(folder, "show.toml");
    await writeFile(file, '[[cues]]\ntime = 0\nshell = "ring"\n\n[[cues]]\ntime = 0.5\nshell = "heart"\n');
    const room = await world.server.room(NIGHT);
    const page = await world.open(`${room.url}?display`, small);
    await Promise.all([
      promisify(execFile)(BINARY, ["show", room.url, file]),
      rocketOn(page, "ring"),
      rocketOn(page, "heart"),
    ]);
  });
});
