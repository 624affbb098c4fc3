// Near misses, double clicks and other slips do no harm, and are explained where they do nothing.
import assert from "node:assert/strict";
import { it } from "node:test";
import { touchScreen } from "./support/browser.js";
import { button, drawnProps, noteCommands, sees } from "./support/observe.js";
import { drag, drawnBodies, fingers, hold, shown, tap, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suite, until } from "./support/suite.js";

const PHONE = touchScreen(390, 844);

async function choose(page, tool) {
  await button(page, tool).click();
  await shown(page);
}

suite("a slip", (world) => {
  it("of pinching with a building tool, even with a third finger, only zooms", async () => {
    const room = await world.server.room(space([ball([15, 9]), ball([17.5, 9])]));
    const page = await world.open(room.hostUrl, PHONE);
    const sent = await noteCommands(page);
    const touch = await fingers(page);
    const scale = () => page.evaluate(() => window.ballroom.renderer.camera.scale);
    for (const tool of ["Erase", "Cut", "Add", "Pin and rope", "Firework"]) {
      await choose(page, tool);
      const [[x, y], before] = [await toScreen(page, [15, 9]), await scale()];
      await touch("Start", [x, y]);
      await touch("Start", [x, y], [x, y + 100]);
      await touch("Move", [x, y - 20], [x, y + 120]);
      await touch("Start", [x, y - 20], [x, y + 120], [x, y + 10]);
      await touch("End");
      await until(async () => (await scale()) > before);
      await button(page, "Show the whole room").tap();
      await button(page, "Fill the screen").tap();
    }
    for (const type of ["remove", "cut", "spawn", "pin", "rope", "firework"]) assert.deepEqual(await sent(type), []);

    await choose(page, "Erase");
    await page.touchscreen.tap(...(await toScreen(page, [15, 9])));
    await until(async () => (await room.state()).bodies.length === 1);
  });

  it("of tapping outside the room with Add does nothing, and a drag out of it adds at its edge", async () => {
    const room = await world.server.room(space([], { size: [10, 18] }));
    const page = await world.open(room.url);
    const sent = await noteCommands(page);
    await choose(page, "Add");
    await tap(page, [-4, 9]);
    assert.deepEqual(await sent("spawn"), []);
    await drag(page, [5, 9], [14, 9]);
    await until(async () => (await drawnBodies(page)).length === 1);
    assertNear((await sent("spawn"))[0].body.position, [10, 9], 0.1);
  });

  it("of spelling an invisible word gets a plain sentence", async () => {
    const page = await world.open((await world.server.room("name")).url);
    await page.getByRole("textbox", { name: "Word" }).fill("\u200b\u200b");
    await page.keyboard.press("Enter");
    await sees(page, "Type some letters to spell.");
  });

  it("of a few pixels with a pin or a rope lands on the small box that was meant", async () => {
    const box = (position) => ({ shape: { box: [0.4, 0.4] }, position });
    const room = await world.server.room(space([box([14, 9]), box([18, 9]), box([16, 12])]));
    const page = await world.open(room.url, PHONE);
    await choose(page, "Pin and rope");
    const beside = async (at) => (await toScreen(page, at)).map((pixels, axis) => pixels + (axis ? 0 : 20));
    const touch = await fingers(page);
    await touch("Start", await beside([14, 9]));
    await touch("Move", await beside([18, 9]));
    await touch("End");
    await page.touchscreen.tap(...(await beside([16, 12])));
    await until(async () => (await drawnProps(page, "joint")).length === 2);
    const [rope, pin] = await drawnProps(page, "joint");
    const ids = (await drawnBodies(page)).map(({ id }) => id);
    assert.deepEqual([rope.a.body, rope.b.body, pin.b.body], ids);
    for (const { at } of [rope.a, rope.b, pin.b]) assertNear(at, [0.2, 0], 0.05);
  });

  it("of selecting a moving body in the Lab leaves it moving, whatever tool was chosen; a drag still carries it", async () => {
    const puck = ball([8, 9], { name: "puck", shape: { circle: 3 }, velocity: [0.25, 0] });
    const room = await world.server.room(space([puck]));
    const page = await world.open(room.hostUrl);
    const sent = await noteCommands(page);
    await choose(page, "Erase");
    await choose(page, "Lab");
    await sees(page, "Kinetic");
    await hold(page, (await drawnBodies(page))[0].position);
    await sees(page, "puck");
    await page.mouse.up();
    for (const type of ["grab", "tap", "release", "remove"]) assert.deepEqual(await sent(type), []);
    assert.deepEqual((await room.state()).bodies[0].velocity, [0.25, 0]);

    await page.getByLabel("Mass").fill("1,000");
    await page.keyboard.press("Enter");
    await sees(page, "Is “1,000” 1000 or 1?");
    assert.deepEqual(await sent("edit"), []);

    await room.command({ type: "pause" });
    await sees(page, "Paused");
    await drag(page, (await room.state()).bodies[0].position, [20, 13]);
    await until(async () => (await room.state()).bodies[0].position[1] > 12.5);
  });

  it("of clicking Remove twice removes one guest", async () => {
    const room = await world.server.room(space([]));
    const host = await world.open(room.hostUrl);
    const small = { viewport: { width: 300, height: 200 } };
    const first = await world.open(room.url, small);
    await world.open(room.url, small);
    const sent = await noteCommands(host);
    await host.getByRole("button", { name: "People: 3" }).click();
    await button(host, "Remove").first().click();
    await sees(first, "The host has removed you");
    await until(async () => (await button(host, "Remove").count()) === 1);
    await host.mouse.down();
    await host.mouse.up();
    assert.equal((await sent("kick")).length, 1);
  });

  it("of clicking a gallery card twice makes one room", async () => {
    const page = await world.open((await world.server.room(space([]))).url);
    const made = [];
    await page.route("**/api/rooms", (route) => made.push(route));
    await button(page, "Scenes").click();
    const card = page.getByRole("dialog").getByRole("button", { name: /^Pendulum/ });
    await card.dblclick();
    await card.click();
    await (await until(() => made[0])).continue();
    await page.getByRole("heading", { name: "Pendulum" }).waitFor();
    assert.equal(made.length, 1);
  });
});
