// Recordings, from each of the three ways to make one, played against what a viewer saw.
import assert from "node:assert/strict";
import { it } from "node:test";
import { choose, record, recordAtLeast, saved } from "./support/files.js";
import { button, noteText, sees } from "./support/observe.js";
import { assertNear, suite, until } from "./support/suite.js";

/** A small window is quick to paint. */
const SMALL = { viewport: { width: 800, height: 450 } };

/** Runs in the page. It notes the bodies and the rockets of each frame that arrives, by the world's tick. */
function noteFrames() {
  window.seen = {};
  window.ballroom.client.frames.listen(({ worldTick, x, y, props }) => {
    const rockets = [...props.values()].filter(({ type }) => type === "firework");
    window.seen[worldTick] = { places: [...x, ...y], rockets };
  });
}

/** Runs in the player: the same for every fifth tick of its recording, from the end backwards. */
function scrub() {
  const player = window.ballroom;
  player.pause();
  const frames = [];
  for (let tick = Math.round(player.duration * 60); tick >= 0; tick -= 5) {
    player.seek(tick / 60);
    const { tick: worldTick, x, y, props } = player.drawnFrame;
    // Between two snapshots, as when a recorder has been skipped ahead, the picture is a guess.
    if (player.playback.before.frame.worldTick !== worldTick) continue;
    const rockets = [...props.values()].filter(({ type }) => type === "firework");
    frames.push({ worldTick, places: [...x, ...y], rockets });
  }
  return frames;
}

suite("a recording", (world) => {
  async function play(player, name, bytes) {
    await choose(player, "Open a recording", name, bytes);
    await player.waitForFunction((wanted) => window.ballroom.name === wanted, name);
  }

  it("of a match with the finale over it plays as it was seen, and holds no secret", async () => {
    const room = await world.server.room("football");
    await room.command({ type: "settings", locked: true });
    // Nothing moves in the countdown, so the room is stepped past it. It then waits for the finale to start it.
    await room.command({ type: "pause" });
    const page = await world.open(room.hostUrl, SMALL);
    await until(async () => {
      await Promise.all(Array.from({ length: 20 }, () => room.command({ type: "step" })));
      return (await room.game()).phase === "playing";
    });
    await page.evaluate(noteFrames);
    await button(page, "Show").click();
    await button(page, "Record from now").click();
    await page.evaluate(() => window.ballroom.send({ type: "keys", down: ["right", "up"] }));
    const byScript = await recordAtLeast(room.hostUrl, 90, async () => {
      await button(page, "Play the finale").click();
      await sees(page, /Stop and save (?!0:0[01])/);
    });
    await room.command({ type: "pause" });
    assert.match(String(await record(room.hostUrl, 0.1)), /^BALLROOM/, "with --seconds it ends by itself");
    const fromNow = await saved(page, () => page.getByRole("button", { name: "Stop and save" }).click());
    const lastMinute = await saved(page, () => button(page, "Save the last minute").click());
    const [seen, token] = await page.evaluate(() => [window.seen, window.ballroom.client.welcome.resume]);
    await page.close();

    const player = await world.open(`${world.server.base}/play`, { ...SMALL, joined: false });
    const written = await noteText(player);
    // The last minute is encoded again, so each place is rounded afresh.
    const files = { script: [byScript, 0], now: [fromNow.bytes, 0], minute: [lastMinute.bytes, 0.01] };
    for (const [name, [bytes, tolerance]] of Object.entries(files)) {
      assert.ok(!bytes.includes(room.key) && !bytes.includes(token), name);
      await play(player, name, bytes);
      const frames = (await player.evaluate(scrub)).filter(({ worldTick }) => seen[worldTick]);
      const isTelling = ({ rockets, places }) => rockets.length > 0 && String(places) !== String(frames[0].places);
      assert.ok(frames.some(isTelling), name);
      for (const { worldTick, places, rockets } of frames) {
        assertNear(places, seen[worldTick].places, tolerance);
        assert.deepEqual(rockets, seen[worldTick].rockets);
      }
    }
    assert.ok((await written("Red")).length > 0);

    await choose(player, "Open a recording", "photo.jpg", "not one");
    await sees(player, "photo.jpg is not a Ballroom recording.");
    await play(player, "cut.ballroom", byScript.subarray(0, -100));
    await sees(player, "cut.ballroom is cut off");
    await player.evaluate(() => {
      window.ballroom.pause();
      window.ballroom.seek(window.ballroom.duration - 1.5);
    });
    const video = await saved(player, () => button(player, "Video from here").click());
    assert.match(video.name, /^cut\.(mp4|webm)$/);
    const blank = await player.context().newPage();
    await blank.setContent(`<video src="data:video/mp4;base64,${video.bytes.toString("base64")}"></video>`);
    const size = await until(() =>
      blank.locator("video").evaluate((it) => it.videoWidth && [it.videoWidth, it.videoHeight]),
    );
    assertNear(size, await player.evaluate(() => [window.ballroom.canvas.width, window.ballroom.canvas.height]), 1);
  });
});
