import assert from "node:assert/strict";
import { it } from "node:test";
import { button, colorAt } from "./support/observe.js";
import { hold, shown } from "./support/play.js";
import { suite, until } from "./support/suite.js";

const isGreen = ([red, green, blue]) => green > 30 + Math.max(red, blue);

suite("water", (world) => {
  it("is drawn up to the walls with a body seen through it, and a guest pours and soaks up more", async () => {
    const room = await world.server.room({
      world: { size: [32, 18] },
      liquids: [{ position: [4, 2], size: [8, 4], color: "#00ff00" }],
      bodies: [
        { shape: { box: [0.02, 8] }, position: [8.01, 4], fixed: true },
        { shape: { circle: 1 }, position: [4, 1], density: 9, color: "#ff0000" },
      ],
    });
    const page = await world.open(room.url, { viewport: { width: 900, height: 600 } });
    const colors = (...points) => Promise.all(points.map((point) => colorAt(page, point)));
    const seen = await colors([0.06, 2], [7.92, 2], [2, 0.06], [8.12, 2], [2, 4.5]);
    assert.deepEqual(seen.map(isGreen), [true, true, true, false, false]);
    const [[red, green]] = await colors([4, 1]);
    assert.ok(red > 50 && green > 80, `the ball shows as ${red} red and ${green} green`);

    const poured = async () =>
      (await room.scene()).liquids.find((liquid) => liquid.poured)?.state.positions.length ?? 0;
    await button(page, "Water").click();
    await shown(page);
    await hold(page, [20, 6]);
    await until(async () => (await poured()) > 150);
    await page.mouse.up();
    await room.command({ type: "pause" });
    const before = await poured();
    await button(page, "Sponge").click();
    await hold(page, (await room.scene()).liquids[1].state.positions.at(-1));
    await until(async () => (await poured()) < before);
  });
});
