import assert from "node:assert/strict";
import { it } from "node:test";
import { button, drawnProps, noteCommands, sees } from "./support/observe.js";
import { drag, tap } from "./support/play.js";
import { suite, until } from "./support/suite.js";

/** Runs in the page: notes the last of its commands that the server has applied, and any that it refused. */
function noteAnswers() {
  const { client } = window.ballroom;
  const answers = { applied: 0, refused: [] };
  client.errors.listen(({ message }) => answers.refused.push(message));
  client.frames.listen(({ applied }) => {
    answers.applied = new Map(applied).get(client.welcome.player) ?? answers.applied;
  });
  return answers;
}

suite("the gallery", (world) => {
  it("has a picture of each scene, and one click opens a room of your own", async () => {
    const scenes = await world.server.api("scenes");
    const page = await world.open(world.server.base);
    await button(page, "Scenes").click();
    const cards = page.getByRole("dialog").getByRole("listitem");
    await cards.nth(scenes.length - 1).waitFor();
    const widths = await cards.locator("img").evaluateAll((pictures) =>
      Promise.all(
        pictures.map((picture) =>
          Object.assign(picture, { loading: "eager" })
            .decode()
            .then(() => picture.naturalWidth),
        ),
      ),
    );
    assert.deepEqual(
      widths,
      scenes.map(() => 480),
    );

    await cards.nth(1).click();
    await page.waitForURL(/\/r\/[^/#]+$/);
    await page.getByRole("heading", { name: scenes[1].title, exact: true }).waitFor();
    await page.waitForFunction(() => window.ballroom.client.room?.host);
    const friend = await world.open(page.url());
    assert.equal(await friend.evaluate(() => window.ballroom.client.room.host), false);
  });

  it("gives dots a box for a word in any script, and rain a slider", async () => {
    const page = await world.open((await world.server.room("name")).url);
    const dots = () =>
      page.evaluate(() => Math.max(...[...window.ballroom.drawnFrame.points.values()].map(({ x }) => x.length)));
    const before = await dots();
    await page.getByRole("textbox", { name: "Word" }).fill("ي");
    await page.keyboard.press("Enter");
    await until(async () => (await dots()) > 20 && (await dots()) < before / 2);

    await page.goto((await world.server.room("rain")).url);
    await page.locator("[data-ready]").waitFor();
    await page.getByRole("slider", { name: "Rain" }).fill("0.1");
    await until(async () => Math.abs((await drawnProps(page, "weather"))[0].rain - 0.1) < 1e-6);
  });

  it("opens every scene, shows its hint and takes input, with no console error", async () => {
    const page = await world.open(world.server.base, { viewport: { width: 800, height: 500 } });
    for (const { name, hint } of await world.server.api("scenes")) {
      const room = await world.server.room(name);
      await page.goto(room.url);
      await sees(page, hint);
      await page.locator("[data-ready]").waitFor();
      const [{ size, controls = [] }] = await drawnProps(page, "stage");
      const sent = await noteCommands(page);
      const answers = await page.evaluateHandle(noteAnswers);
      await page.keyboard.down("KeyW");
      await drag(page, [size[0] * 0.4, size[1] * 0.1], [size[0] * 0.6, size[1] * 0.5]);
      await tap(page, [size[0] * 0.5, size[1] * 0.4]);
      await page.keyboard.up("KeyW");
      const counts = await Promise.all(["grab", "release", "tap"].map(async (type) => (await sent(type)).length));
      assert.deepEqual(counts, [2, 2, 1], name);
      // A page that falls behind is skipped to a keyframe, and then repeats the keys that are down.
      const keys = new Set((await sent("keys")).map(({ down }) => String(down)));
      assert.deepEqual([...keys], controls.includes("up") ? ["up", ""] : [], name);
      const [{ seq }] = await sent("tap");
      await until(async () => (await answers.jsonValue()).applied >= seq);
      assert.deepEqual((await answers.jsonValue()).refused, [], name);
      const { tick } = await room.state();
      await page.waitForFunction((then) => window.ballroom.drawnFrame.tick > then + 5, tick);
      await room.command({ type: "pause" });
      assert.deepEqual(page.errors, [], name);
    }
  });
});
