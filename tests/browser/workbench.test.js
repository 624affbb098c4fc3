import assert from "node:assert/strict";
import { it } from "node:test";
import { touchScreen } from "./support/browser.js";
import { graph, valueIn } from "./support/lab.js";
import { button, drawnProps, sees } from "./support/observe.js";
import { drawnBodies, fingers, hover, shown, tap, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suite, until } from "./support/suite.js";

const partsIn = async (page) => (await drawnBodies(page)).length + (await drawnProps(page, "joint")).length;

const field = async (page, label) => Number(await page.getByLabel(label).inputValue());

async function openWorkbench(page) {
  await button(page, "Lab").click();
  await button(page, "Build").click();
  await shown(page);
}

/** A click, or a drag from one point to another. */
async function press(page, from, to) {
  await hover(page, from);
  await page.mouse.down();
  if (to) await hover(page, to, 2);
  await page.mouse.up();
}

/** Uses a tool, and waits until its part is drawn. */
async function add(page, tool, from, to) {
  const before = await partsIn(page);
  await button(page, tool).click();
  await press(page, from, to);
  await until(async () => (await partsIn(page)) > before);
}

/** Selects a body by a click, and returns its mass. */
async function choose(page, index) {
  const { id, position } = (await drawnBodies(page))[index];
  await press(page, position);
  await sees(page, new RegExp(`^Body ${id}$`));
  return field(page, "Mass");
}

/** The screen points of a line's troughs or crests, as someone would pick them out by eye. */
const troughsOf = (page, quantity) =>
  graph(page, quantity)
    .locator(".line")
    .last()
    .evaluate((line) => {
      const points = [...line.getAttribute("d").matchAll(/([\d.]+) ([\d.]+)/g)].map(([, x, y]) => [+x, +y]);
      const lowest = Math.max(...points.map(([, y]) => y));
      const runs = [];
      points.forEach(([x, y], i) => {
        if (y > lowest - 5) points[i - 1]?.[1] > lowest - 5 ? runs.at(-1).push(x) : runs.push([x]);
      });
      const whole = runs.filter((run) => run.at(-1) < points.at(-1)[0]);
      const middles = whole.map((run) => new DOMPoint((run[0] + run.at(-1)) / 2, lowest - 20));
      return middles.map((point) => point.matrixTransform(line.getScreenCTM())).map(({ x, y }) => [x, y]);
    });

suite("the workbench", (world) => {
  it("builds Atwood's machine, a mass on a spring and a car by pointer alone, and graphs what theory says", async () => {
    const room = await world.server.room("pendulum");
    const page = await world.open(room.hostUrl);
    await openWorkbench(page);
    await button(page, "Start empty").click();
    await sees(page, "Paused");
    await until(async () => (await partsIn(page)) === 0);

    await add(page, "Box", [0.4, 1.6], [0.8, 2]);
    await add(page, "Box", [1.2, 3], [1.8, 3.4]);
    await add(page, "Pulley", [0.6, 1.8], [1.5, 3.2]);
    await add(page, "Box", [3, 3]);
    await add(page, "Spring", [3, 4.2], [3, 3]);
    await sees(page, "Stiffness");
    const stiffness = await until(() => field(page, "Stiffness"));
    await add(page, "Box", [2.4, 0.2], [3.6, 0.6]);
    for (const x of [2.6, 3.4]) await add(page, "Ball", [x, 0.2]);
    await add(page, "Motor", [2.6, 0.2]);
    await sees(page, "Speed, rad/s");
    const spin = await until(() => field(page, "Speed, rad/s"));
    await add(page, "Hinge", [3.4, 0.2]);
    await button(page, "Make this the start").click();
    await sees(page, "Reset now comes back to this.");

    await button(page, "Measure").click();
    await button(page, "Play").click();
    await page.waitForFunction(() => window.ballroom.client.frame.worldTick > 170);
    await button(page, "Pause").click();
    await sees(page, "Paused");
    // A busy machine pauses late, by when the car may have reached the wall.
    const tick = await page.evaluate(async () => (await window.ballroom.client.measures.next()).totals.tick);
    await room.command({ type: "rewind", seconds: (tick - 170) / 60 });
    await page.waitForFunction(() => window.ballroom.drawnFrame.tick === 170);

    const [light, heavy] = [await choose(page, 0), await choose(page, 1)];
    await page.getByLabel("Graph", { exact: true }).selectOption("Acceleration");
    await until(async () => (await troughsOf(page, "Acceleration")).length > 0);
    const { x, y, width } = await graph(page, "Acceleration").getByRole("slider").boundingBox();
    await page.mouse.click(x + 0.19 * width, y + 40);
    await sees(page, /At 0\.\d+ s/);
    assertNear((await valueIn(page, "Acceleration", "y")) / ((-9.81 * (heavy - light)) / (heavy + light)), 1, 0.005);

    const mass = await choose(page, 2);
    await page.getByLabel("Graph", { exact: true }).selectOption("Position");
    await until(async () => (await troughsOf(page, "Position")).length > 1);
    const [first, second] = await troughsOf(page, "Position");
    await page.mouse.move(...first);
    await page.mouse.down();
    await page.mouse.move(...second);
    await page.mouse.up();
    const period = Number((await page.getByText(/interval/).textContent()).match(/interval ([\d.]+)/)[1]);
    assertNear(period, 2 * Math.PI * Math.sqrt(mass / stiffness), 0.04);

    await choose(page, 3);
    await page.getByLabel("Graph", { exact: true }).selectOption("Velocity");
    await until(async () => Math.abs((await valueIn(page, "Velocity", "x")) + spin * 0.2) < 0.01);

    await room.command({ type: "reset" });
    assertNear((await room.state()).bodies[3].position, [3, 0.4], 1e-5);
  });

  it("turns and resizes a box in the room's corner, and selects a wheel under its hinge or with the ruler", async () => {
    const bodies = [{ shape: { box: [4, 2] }, position: [30, 17] }, ball([8, 9], { name: "wheel" })];
    const room = await world.server.room({ ...space(bodies), joints: [{ kind: "hinge", b: 1 }] });
    await room.command({ type: "pause" });
    const page = await world.open(room.hostUrl, { viewport: { width: 900, height: 600 } });
    await openWorkbench(page);
    const pixel = 1 / (await page.evaluate(() => window.ballroom.renderer.camera.scale));
    const box = async () => (await room.scene()).bodies[0];
    await choose(page, 0);
    await press(page, [32 - 14 * pixel, 16 - 16 * pixel], [31 - 7 * pixel, 16.5 - 8 * pixel]);
    await until(async () => (await box()).shape.box[0] === 2);
    await page.waitForFunction(() => window.ballroom.drawnFrame.looks[0].shape.box[0] === 2);
    await press(page, [30, 16.5 - 26 * pixel], [26, 17]);
    await until(async () => Math.abs((await box()).angle + Math.PI / 2) < 1e-6);

    for (const caption of ["Hinge", "wheel"]) {
      await press(page, [8, 9]);
      await page.locator(".selection").getByText(caption).waitFor();
    }
    await button(page, "Measure").click();
    await button(page, "Ruler").click();
    await shown(page);
    await tap(page, [30, 17]);
    await sees(page, /^Body \d+$/);
  });

  it("is shared: a finger's drag is seen live, each undoes their own, and a lost selection gets a sentence", async () => {
    const room = await world.server.room(space([ball([10, 9]), ball([20, 9])]));
    await room.command({ type: "pause" });
    const [laptop, tablet] = await Promise.all([
      world.open(room.hostUrl),
      world.open(room.hostUrl, touchScreen(1024, 700)),
    ]);
    await Promise.all([laptop, tablet].map(openWorkbench));
    const heights = async (page) => (await drawnBodies(page)).map(({ position }) => Math.round(position[1])).join();
    const bothSee = (wanted) =>
      Promise.all([laptop, tablet].map((p) => until(async () => (await heights(p)) === wanted)));

    const touch = await fingers(tablet);
    await touch("Start", await toScreen(tablet, [10, 9]));
    // A drag counts once it is too late for a pinch, so the finger keeps moving.
    let moves = 0;
    await until(async () => {
      await touch("Move", await toScreen(tablet, [10 + (moves++ % 2) / 5, 13]));
      return (await heights(laptop)) === "13,9";
    });
    await touch("End");
    await press(laptop, [20, 9], [20, 4]);
    await bothSee("13,4");
    await button(tablet, "Undo").tap();
    await bothSee("9,4");
    await button(tablet, "Redo").tap();
    await bothSee("13,4");

    await press(laptop, [7, 16], [24, 2]);
    await sees(laptop, "2 parts");
    await button(laptop, "Delete").click();
    await sees(tablet, "What you selected has been removed.");
    assert.deepEqual(await tablet.getByRole("alert").allTextContents(), []);
    await button(laptop, "Undo").click();
    await button(laptop, "Undo").click();
    await bothSee("13,9");
  });
});
