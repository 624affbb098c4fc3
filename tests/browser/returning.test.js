// What is still there for someone who comes back: their work, their rooms, their avatar, and their removal.
import assert from "node:assert/strict";
import { it } from "node:test";
import { button, sees } from "./support/observe.js";
import { ball, space } from "./support/scenes.js";
import { suite, until } from "./support/suite.js";

const SMALL = { viewport: { width: 700, height: 500 } };
const spawn = (page) =>
  page.evaluate(() => window.ballroom.request({ type: "spawn", body: { shape: { circle: 1 }, position: [20, 9] } }));
const playerOf = (page) => page.evaluate(() => window.ballroom.client.welcome.player);
const isReady = (page) => page.locator("[data-ready=true]").waitFor({ state: "attached" });

async function anotherTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

suite("coming back", (world) => {
  it("after a reset takes one Undo, or a choice from the host's list", async () => {
    const room = await world.server.room(space([ball([8, 9])]));
    const host = await world.open(room.hostUrl, SMALL);
    const has = (count) => until(async () => (await room.state()).bodies.length === count);
    await spawn(host);
    await button(host, "Settings").click();
    await button(host, "Reset").click();
    await sees(host, "The scene was reset.");
    await button(host, "Undo that").click();
    await has(2);
    await button(host, "Clear").click();
    await has(0);
    await button(host, "Undo").click();
    await has(2);
    await host.getByRole("listitem").filter({ hasText: "1 body" }).getByRole("button", { name: "Restore" }).click();
    await has(1);
  });

  it("in another tab is as the same person, with the waiting avatar, until the host removes them", async () => {
    const avatar = { shape: { circle: 0.5 }, position: [5, 5], steer: { ball: 20 } };
    const room = await world.server.room({ ...space([]), avatar });
    const first = await world.open(room.url, SMALL);
    await until(async () => (await room.state()).bodies.length === 1);
    // An avatar waits for half a minute of the room's time.
    await room.command({ type: "pause" });
    const [{ id }, player] = [await spawn(first), await playerOf(first)];
    await room.command({ type: "settings", locked: true });
    await first.close();
    const people = () => world.server.api(`rooms/${room.id}/people`, undefined, room.key);
    await until(async () => (await people())[0].presence === "away");

    const second = await anotherTab(first, room.url);
    await isReady(second);
    assert.equal(await playerOf(second), player);
    await second.evaluate((mine) => window.ballroom.request({ type: "remove", id: mine }), id);
    await second.evaluate(() => window.ballroom.setVisible(false));

    const host = await world.open(room.hostUrl, SMALL);
    await host.getByRole("button", { name: "People" }).click();
    await sees(host, "has left");
    await button(host, "Remove").click();
    await button(host, "Let back in").waitFor();
    const third = await anotherTab(first, `${room.url}?embed`);
    await sees(third, "The host has removed you");
    await button(host, "Let back in").click();
    await until(async () => (await people()).every(({ presence }) => presence !== "removed"));
    await button(third, "Try again").click();
    await isReady(third);
  });

  it("to a handed-out link finds the same copy, which My rooms shows, renames and deletes", async () => {
    const room = await world.server.room({ ...space([ball([8, 9])]), title: "Lesson" });
    await room.command({ type: "pause" });
    const pupil = await world.open(`${room.url}/copy`, { ...SMALL, expectedErrors: /status of 404/ });
    const copy = pupil.url();
    assert.notEqual(copy, room.url);
    await pupil.waitForFunction(() => window.ballroom.client.room.host && window.ballroom.client.room.paused);
    await pupil.goto(`${room.url}/copy`);
    await pupil.waitForURL(copy);
    await isReady(pupil);

    await button(pupil, "Scenes").click();
    await button(pupil, "My rooms").click();
    const picture = pupil.getByRole("link", { name: "Open Lesson" }).locator("canvas");
    const colors = (canvas) =>
      new Set(new Int32Array(canvas.getContext("2d").getImageData(0, 0, 320, 180).data.buffer)).size;
    await until(async () => (await picture.evaluate(colors)) > 20);
    await pupil.getByLabel("Title").fill("My <b>try</b>");
    await pupil.keyboard.press("Enter");
    await pupil.waitForFunction(() => document.title === "My <b>try</b> · Ballroom");
    await button(pupil, "Delete").click();
    await button(pupil, "Yes, delete").click();
    await sees(pupil, "The rooms that you make or join will be here.");

    await pupil.goto(`${room.url}/copy`);
    await isReady(pupil);
    assert.ok(![copy, room.url].includes(pupil.url()));
  });
});
