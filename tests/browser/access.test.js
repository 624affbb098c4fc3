import assert from "node:assert/strict";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { DESKTOP, PHONE } from "./support/browser.js";
import { button, drawnProps } from "./support/observe.js";
import { ball, space } from "./support/scenes.js";
import { suite, until } from "./support/suite.js";

/** Fails on anything that axe finds, of any severity, and on any control that is off the side of the screen. */
async function audit(page, state) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${state}: ${id}: ${nodes[0].html}`),
    [],
  );
  const offScreen = await page.evaluate(() =>
    [...document.querySelectorAll("button, input, select")]
      .filter(
        (control) => control.getBoundingClientRect().left < 0 || control.getBoundingClientRect().right > innerWidth,
      )
      .map((control) => control.outerHTML),
  );
  assert.deepEqual(offScreen, [], state);
}

suite(
  "access",
  (world) => {
    for (const [name, device] of Object.entries({ "a laptop": DESKTOP, "a 360-pixel phone": PHONE })) {
      it(`every part of both pages passes axe and fits ${name}`, async () => {
        const room = await world.server.room(space([ball([4, 4])]));
        const options = { ...device, deviceScaleFactor: 1, reducedMotion: "reduce" };
        const page = await world.open(room.hostUrl, options);
        for (const part of [
          "Add",
          "Firework",
          "People",
          "Settings",
          "Lab",
          "Next body",
          "Build",
          "Share",
          "Show the host link",
          "Hide the host link",
          "Start display mode",
          "Leave display mode",
          "Scenes",
        ]) {
          await page.getByRole("button", { name: new RegExp(`^${part}(:|$)`) }).click();
          if (part === "Scenes") await page.getByRole("dialog").getByRole("listitem").first().waitFor();
          await audit(page, part);
        }
        await audit(await world.open(`${room.url}/remote`, options), "the controller");
      });
    }

    it("the keyboard alone reaches the tools and plays in the room", async () => {
      const room = await world.server.room(space([ball([16, 8.5])]));
      const page = await world.open(room.url);
      const tabTo = (target, key = "Tab") =>
        until(async () => {
          await page.keyboard.press(key);
          return target.evaluate((element) => element === document.activeElement);
        });
      await tabTo(page.getByRole("application"));
      await page.keyboard.down("Enter");
      for (let step = 0; step < 10; step++) await page.keyboard.press("ArrowRight");
      await until(async () => (await room.state()).bodies[0].position[0] > 19);
      await page.keyboard.up("Enter");
      await tabTo(button(page, "Firework"));
      await page.keyboard.press("Space");
      await tabTo(page.getByRole("application"), "Shift+Tab");
      await page.keyboard.press("Enter");
      await until(async () => (await drawnProps(page, "firework")).length === 1);
    });

    it("the page is under 100 KB gzipped, and allows nothing inline or from elsewhere", async (test) => {
      const responses = [];
      await world.open(world.server.base, {
        prepare: (page) => page.on("response", (response) => responses.push(response)),
      });
      const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body()).length));
      const total = sizes.reduce((sum, size) => sum + size);
      test.diagnostic(`${total} bytes in ${sizes.length} files`);
      assert.ok(total < 100_000);
      const policy = responses[0].headers()["content-security-policy"];
      assert.match(policy, /default-src 'none'/);
      assert.doesNotMatch(policy, /unsafe|\*|https?:|data:/);
    });
  },
  { flags: ["--public-url", "http://192.168.1.20:8080"] },
);
