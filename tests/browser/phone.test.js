// The room on a phone: how it is framed, what the view follows, and where the controls are.
import assert from "node:assert/strict";
import { it } from "node:test";
import { touchScreen } from "./support/browser.js";
import { button, noteCommands, noteText, sees } from "./support/observe.js";
import { drawnBodies, fingers, flick, shown, showWholeRoom, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suite, until } from "./support/suite.js";

const UPRIGHT = touchScreen(390, 844);
const SIZES = [
  [390, 844],
  [320, 568],
  [844, 390],
  [568, 320],
  [900, 600],
];

async function isOnScreen(page, point) {
  const [x] = await toScreen(page, point);
  return x >= 0 && x <= page.viewportSize().width;
}

/** Runs in the page: the body that a test of the drawn frame picks, and whether it is between the screen's sides. */
function locate(which) {
  const { drawnFrame, client } = window.ballroom;
  const props = [...drawnFrame.props.values()];
  const id = {
    avatar: () => props.find(({ id, type }) => type === "player" && id === client.welcome.player)?.avatar,
    figure: () => props.find(({ text }) => text === client.options.name)?.body,
    car: () => props.find(({ kind }) => kind === "wheel").a.body,
  }[which]();
  const { position } = drawnFrame.body(id) ?? {};
  return (
    position && { x: position[0], isShown: Math.abs(window.ballroom.toScreen(position)[0] / innerWidth - 0.5) < 0.5 }
  );
}

/** Runs in the page: each pair of controls that overlap, and each that is off the screen or over the room's floor. */
function findClashes() {
  const controls = [...document.querySelectorAll("main .card, .stick, .fire, .match-banner, .panel, .hint span")]
    .map((element) => ({ name: element.ariaLabel ?? element.className, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) && Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top);
  const [, floor] = window.ballroom.toScreen([0, 0]);
  return controls.flatMap(({ name, box }, index) => [
    ...controls.slice(index + 1).flatMap((other) => (overlap(box, other.box) ? `${name} and ${other.name}` : [])),
    ...(box.left < 0 || box.right > innerWidth || box.bottom > innerHeight ? [`${name} is off the screen`] : []),
    ...(name.includes("options") && box.top < floor ? [`${name} covers the floor`] : []),
  ]);
}

suite("a phone", (world) => {
  it("is filled by the playground at first sight, and one button shows all of it", async () => {
    const page = await world.open((await world.server.room("playground")).url, UPRIGHT);
    const height = async () => (await toScreen(page, [0, 0]))[1] - (await toScreen(page, [0, 18]))[1];
    await button(page, "Hand").waitFor();
    await shown(page);
    assert.ok((await height()) > 0.6 * 844);
    await showWholeRoom(page);
    assertNear([(await toScreen(page, [0, 0]))[0], (await toScreen(page, [32, 0]))[0]], [0, 390], 0.5);
    await button(page, "Fill the screen").tap();
    await until(async () => (await height()) > 0.6 * 844);
  });

  it("starts on the fire in that scene", async () => {
    const page = await world.open((await world.server.room("fire")).url, UPRIGHT);
    await shown(page);
    assertNear((await toScreen(page, [5.5, 2]))[0], 195, 100);
  });

  it("shows your own name tag, and no other on top of it, in a huddle", async () => {
    const room = await world.server.room({ ...space([]), avatar: ball([2, 9], { sensor: true }) });
    await world.open(`${room.url}?embed&name=Other`, { viewport: { width: 200, height: 150 } });
    const page = await world.open(room.url, UPRIGHT);
    await until(async () => (await drawnBodies(page)).length === 2);
    const written = await noteText(page);
    await room.command({ type: "firework" });
    await until(async () => (await written("You")).length > 0);
    assert.deepEqual(await written("Other"), []);
  });

  const runner = { ...space([]), avatar: ball([2, 9], { steer: { ball: 30 } }) };
  for (const [which, scene, metres] of [
    ["avatar", runner, 20],
    ["figure", "skeleton", 4],
    ["car", "workshop", 8],
  ]) {
    it(`keeps your ${which} in view from the start, and as you steer it`, async () => {
      const page = await world.open((await world.server.room(scene)).url, UPRIGHT);
      await showWholeRoom(page);
      await button(page, "Fill the screen").tap();
      await button(page, "Show the whole room").waitFor();
      await shown(page);
      const start = await until(() => page.evaluate(locate, which));
      await page.keyboard.down("ArrowRight");
      await until(async () => {
        const { x, isShown } = await page.evaluate(locate, which);
        assert.ok(start.isShown && isShown);
        return x > start.x + metres;
      });
    });
  }

  it("goes to the action, follows your throw, and stays where a swipe on empty space leaves it", async () => {
    const room = await world.server.room(space([ball([3, 9], { restitution: 0 })]));
    const page = await world.open(room.url, UPRIGHT);
    await button(page, "Hand").waitFor();
    await until(() => isOnScreen(page, [2, 9]));
    await shown(page);
    await flick(page, [3, 9], [6, 9], 20, { byFinger: true });
    await until(() => isOnScreen(page, [30, 9]));

    const touch = await fingers(page);
    await touch("Start", [60, 250]);
    const [before] = await toScreen(page, [16, 9]);
    for (const x of [160, 360]) await touch("Move", [x, 250]);
    await touch("End");
    await shown(page);
    const [after] = await toScreen(page, [16, 9]);
    assert.ok(after > before + 200);
    const { tick } = await room.state();
    await page.waitForFunction((then) => window.ballroom.drawnFrame.tick > then + 30, tick);
    assert.equal((await toScreen(page, [16, 9]))[0], after);
  });

  it("scrolls while a ball is carried at its side", async () => {
    const room = await world.server.room(space([ball([16, 9])]));
    const page = await world.open(room.url, UPRIGHT);
    await button(page, "Hand").waitFor();
    await shown(page);
    const touch = await fingers(page);
    const [x, y] = await toScreen(page, (await drawnBodies(page))[0].position);
    assert.ok(!(await isOnScreen(page, [29, 9])));
    await touch("Start", [x, y]);
    await touch("Move", [385, y]);
    await until(async () => (await room.state()).bodies[0].position[0] > 29);
  });

  it("turns a thumb that slides from Left to Right into Right", async () => {
    const page = await world.open((await world.server.room("ships")).url, UPRIGHT);
    const sent = await noteCommands(page);
    const middleOf = (name) =>
      button(page, name)
        .boundingBox()
        .then(({ x, y, width }) => [x + width / 2, y + width / 2]);
    const [left, right] = [await middleOf("Left"), await middleOf("Right")];
    const touch = await fingers(page);
    await shown(page);
    await touch("Start", left);
    await touch("Move", right);
    await touch("End");
    await until(async () => (await sent("keys")).at(-1)?.down.length === 0);
    assert.deepEqual([...new Set((await sent("keys")).map(({ down }) => String(down)))], ["left", "right", ""]);
  });

  it("is told that a pool table is larger sideways, and keeps the cue ball in a closer view", async () => {
    const page = await world.open((await world.server.room("pool")).url, UPRIGHT);
    await sees(page, "Turn your phone");
    await button(page, "Fill the screen").tap();
    await page.getByText("Turn your phone").waitFor({ state: "hidden" });
    await until(() => isOnScreen(page, [0.7, 0.85]));
  });

  it("of any size has a match's stick, score and countdown clear of the other controls", async () => {
    const room = await world.server.room("football");
    await room.command({ type: "pause" });
    const page = await world.open(room.hostUrl, UPRIGHT);
    await until(async () => {
      await room.command({ type: "step" });
      return (await room.game()).phase === "countdown";
    });
    await page.locator(".match-banner strong").waitFor();
    await button(page, "Thumb stick").waitFor();
    for (const [width, height] of SIZES) {
      await page.setViewportSize({ width, height });
      await page.waitForFunction((wanted) => window.ballroom.canvas.width === wanted, width);
      await shown(page);
      assert.deepEqual(await page.evaluate(findClashes), [], `${width}×${height}`);
      const score = await page.getByRole("region", { name: "Score" }).boundingBox();
      const [, centreCircle] = await toScreen(page, [17, 11.4]);
      assert.ok(score.y + score.height < centreCircle, `${width}×${height}`);
    }
  });

  for (const [width, height] of SIZES) {
    it(`at ${width}×${height} has no control over another or over the floor, and whole, legible captions`, async () => {
      const labels = [0.2, 16, 31.8].map((x) => ({ text: "a long caption", position: [x, 9] }));
      const avatar = ball([16, 4], { steer: { ball: 30 } });
      const room = await world.server.room({ ...space([]), hint: "Steer your ball.", labels, avatar });
      const page = await world.open(room.hostUrl, { ...touchScreen(width, height), reducedMotion: "reduce" });
      const written = await noteText(page);
      for (const part of ["Add", "Firework", "People", "Share", "Settings", "Lab"]) {
        await page.getByRole("button", { name: new RegExp(`^${part}(:|$)`) }).tap();
        await shown(page);
        assert.deepEqual(await page.evaluate(findClashes), [], part);
      }
      const captions = await written("a long caption");
      assert.ok(captions.length > 0);
      assert.deepEqual(
        captions.filter(({ size, left, right }) => size < 11 || left < 0 || right > width),
        [],
      );
    });
  }
});
