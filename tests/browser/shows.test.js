// A show from the host's editor, messages by approval, and the overlay for streams.
import assert from "node:assert/strict";
import { it } from "node:test";
import { PNG } from "pngjs";
import { touchScreen } from "./support/browser.js";
import { choose, metronome, saved } from "./support/files.js";
import { button, drawnProps, sees } from "./support/observe.js";
import { toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suite, until } from "./support/suite.js";

/** A small window is quick to paint. */
const SMALL = { viewport: { width: 800, height: 450 } };
const NIGHT = space([], { theme: "night" });

/** Red beside blue, on white paper. */
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><path d="M0 0h100v100H0z" fill="#fff"/>
  <path d="M10 30h40v40H10z" fill="#f00"/><path d="M50 30h40v40H50z" fill="#00f"/></svg>`;

/**
 * Runs in the page, first. It notes when the music is told to start. For each drawn frame it then notes the second of
 * the track that the speaker is playing, and the frame's tick.
 */
function listenToMusic() {
  // A starved audio thread slips while a frame is painted, so the page's own last reading of its clock is used.
  const { getOutputTimestamp } = AudioContext.prototype;
  AudioContext.prototype.getOutputTimestamp = function () {
    this.lastReading = getOutputTimestamp.call(this);
    return this.lastReading;
  };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    start.call(this, when, offset);
    window.stopListening?.();
    window.heard = [];
    window.stopListening = window.ballroom.drawn.listen(({ tick }) => {
      const { contextTime, performanceTime } = this.context.lastReading;
      const audioTime = contextTime + (document.timeline.currentTime - performanceTime) / 1000;
      window.heard.push({ second: audioTime - when + offset, tick });
    });
  };
}

/** Runs in the page. It keeps each rocket that arrives, since one is gone a few seconds after it bursts. */
function noteRockets() {
  window.rockets = new Map();
  window.ballroom.client.frames.listen(({ props }) => {
    for (const [id, prop] of props) if (prop.type === "firework") window.rockets.set(id, prop);
  });
}

suite("a show", (world) => {
  it("is tapped out, saved, opened again and played in time with its music", async () => {
    const room = await world.server.room(NIGHT);
    const prepare = (blank) => blank.addInitScript(listenToMusic);
    const page = await world.open(room.hostUrl, { ...SMALL, prepare, expectedErrors: /status of 400/ });
    await button(page, "Show").click();
    await choose(page, "Choose music", "notes.txt", "la la");
    await sees(page, "notes.txt is not music");
    await choose(page, "Choose music", "waltz.wav", metronome(60));
    await sees(page, "waltz.wav · 1:00");
    await button(page, "Tap along").click();
    await page.getByLabel("Shell").selectOption("picture");
    await choose(page, "Choose a picture", "logo.svg", LOGO, "image/svg+xml");
    await page.locator(".picture").waitFor();
    const pad = page.getByRole("button", { name: "Tap the sky" });
    await pad.click({ position: { x: 60, y: 15 } });
    await page.getByLabel("Shell").selectOption("ring");
    await pad.press("Space");
    await sees(page, "2 cues");
    await button(page, "Done").click();
    const file = await saved(page, () => button(page, "Save the show").click());
    const { size, cues } = JSON.parse(file.bytes);
    assert.deepEqual(
      [size, cues.map(({ shell }) => shell)],
      [
        [32, 18],
        ["picture", "ring"],
      ],
    );
    // The paper is cut away, which leaves a picture twice as wide as it is tall.
    assertNear(cues[0].picture.length, 24, 1);
    assert.match(cues[0].picture[12], /^...(f00){21}.{12}(00f){21}...$/);

    await button(page, "New show").click();
    await choose(page, "Open a show", "bad.toml", "[[cues]]\nburst = 'soon'");
    await sees(page, "bad.toml:2");
    // A busy machine taps late, so the cues are brought to the start. The third is there to be stopped.
    const moved = [0, 0.5, 250].map((burst, index) => ({ ...cues[index % 2], burst }));
    await choose(page, "Open a show", file.name, JSON.stringify({ size, cues: moved }));
    await sees(page, "show.json · 3 cues");
    const { tick: before } = await room.state();
    await page.evaluate(noteRockets);
    await button(page, "Start the show").click();
    const fromShow = () =>
      page.evaluate((tick) => [...window.rockets.values()].filter(({ burst_tick }) => burst_tick > tick), before + 30);
    const rockets = await until(() => fromShow().then((sent) => sent.length === 3 && sent));
    assert.deepEqual(
      rockets.map(({ burst_tick }) => burst_tick - rockets[0].burst_tick),
      [0, 30, 15_000],
    );
    assert.deepEqual(rockets[0].picture, cues[0].picture);
    const assertInTime = async (from) => {
      await page.waitForFunction((second) => window.heard.at(-1)?.second > second && window.heard.length > 3, from);
      for (const { second, tick } of await page.evaluate(() => window.heard))
        assertNear((tick - rockets[0].burst_tick) / 60, second, 0.05);
    };
    await assertInTime(0.5);

    await button(page, "Pause").click();
    await button(page, "Play on").waitFor();
    await page.evaluate(() => window.stopListening() && window.heard.splice(0));
    await button(page, "Play on").click();
    await assertInTime(0.5);
    await button(page, "Stop").click();
    await until(async () =>
      (await drawnProps(page, "firework")).every(({ burst_tick }) => burst_tick < rockets[2].burst_tick),
    );
  });

  it("has each guest's message approved or refused from the host's phone", async () => {
    const room = await world.server.room(NIGHT);
    await room.command({ type: "settings", approval: true });
    await room.command({ type: "pause" });
    const phone = touchScreen(360, 740);
    const [screen, host, guest] = await Promise.all([
      world.open(`${room.url}?display#key=${room.key}`, SMALL),
      world.open(`${room.url}/remote#key=${room.key}`, phone),
      world.open(`${room.url}/remote`, phone),
    ]);
    await guest.getByLabel("Message", { exact: true }).fill("Congratulations");
    await guest.keyboard.press("Enter");
    await sees(guest, "Sent to the host");
    await guest.evaluate(() => window.ballroom.request({ type: "firework", text: "Boo" }));
    await sees(host, "1 more waiting");
    assert.deepEqual(await drawnProps(screen, "firework"), []);
    assert.equal(await screen.getByText("Congratulations").count(), 0);

    await button(host, "Approve").tap();
    await sees(guest, "Approved");
    await sees(host, "Boo");
    await button(host, "Refuse").tap();
    await sees(guest, "did not approve");
    const shown = await until(
      async () => (await drawnProps(screen, "firework")).length && drawnProps(screen, "firework"),
    );
    assert.deepEqual(
      shown.map(({ text }) => text),
      ["Congratulations"],
    );
  });

  it("is drawn for a stream with nothing behind it and nothing that stands still", async () => {
    const room = await world.server.room(space([ball([5, 5], { color: "#00ff00" }), ball([9, 5], { fixed: true })]));
    await room.command({ type: "pause" });
    await room.command({ type: "firework", at: [22, 10], picture: ["f00000000000000000000000000f00"], burst_tick: 0 });
    for (let step = 0; step < 20; step++) await room.command({ type: "step" });
    const page = await world.open(`${room.url}?overlay`, SMALL);
    const { data, width } = PNG.sync.read(await page.screenshot({ omitBackground: true }));
    const pixelAt = async (point) => {
      const [x, y] = (await toScreen(page, point)).map(Math.round);
      return [...data.subarray(4 * (y * width + x)).subarray(0, 4)];
    };
    const [moving, fixed, sky] = await Promise.all(
      [
        [5, 5],
        [9, 5],
        [16, 16],
      ].map(pixelAt),
    );
    assert.deepEqual([moving[1] > 200, moving[3], fixed[3], sky[3]], [true, 255, 0, 0]);
    // A spark's halo fades by its opacity, and not to black.
    const [, sparkRow] = (await toScreen(page, [22, 10])).map(Math.round);
    const row = Array.from({ length: width }, (_, x) => data.subarray(4 * (sparkRow * width + x)));
    const lit = row.filter((pixel) => pixel[3] > 20);
    assert.ok(lit.some((pixel) => pixel[3] < 128) && lit.every(([red]) => red > 200));
  });
});
