// The picture and the controls hold up on any screen and with any input device.
import assert from "node:assert/strict";
import { it } from "node:test";
import { PHONE } from "./support/browser.js";
import { button, drawnProps, greenPixels, noteCommands } from "./support/observe.js";
import { drawnBodies, fingers, flick, hold, shown, showWholeRoom, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suiteWithAndWithoutWebGl, until } from "./support/suite.js";

const heldIds = async (page) => (await drawnProps(page, "hand")).flatMap(({ holding }) => holding?.body ?? []);

const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

/** Runs in the page: keeps the next frames, and returns a function that plays them on a screen, each one on time. */
async function record(count) {
  const { client, timeline } = window.ballroom;
  const arrivals = [];
  await new Promise((resolve) =>
    client.frames.listen((frame) =>
      arrivals.length < count ? arrivals.push({ frame, at: frame.tick / 0.06 }) : resolve(),
    ),
  );
  return (hertz) => {
    const [screen, waiting, pictures] = [new timeline.constructor(), [...arrivals], []];
    for (let refresh = 1; waiting.length > 0; refresh++) {
      const now = arrivals[0].at + (refresh * 1000) / hertz;
      for (; waiting[0]?.at <= now; waiting.shift()) screen.add(waiting[0].frame, waiting[0].at);
      pictures.push(screen.frameAt(now));
    }
    return pictures;
  };
}

suiteWithAndWithoutWebGl("screens and input", (world) => {
  const spinner = space([ball([2, 4], { velocity: [30, 0], spin: 25 })], {
    size: [12, 8],
    boundary: "wrap",
    snapshot_rate: 30,
  });

  it("a wrap draws no streak across the room, and a full turn no backward spin", async () => {
    const page = await world.open((await world.server.room(spinner)).url);
    const play = await page.evaluateHandle(record, 40);
    const poses = await play.evaluate((at) => at(1000).map(({ x, angle }) => [x[0], angle[0]]));
    const steps = poses.slice(1).map(([x, angle], i) => [x - poses[i][0], Math.sin(angle - poses[i][1])]);
    // A page that falls behind is skipped ahead, which may be to the left.
    const wraps = steps.filter(([moved]) => moved < -9);
    assert.ok(wraps.length >= 2, "it wrapped");
    assert.ok(
      steps.filter(([moved]) => moved < -0.01 && moved >= -9).length <= 2,
      "it never slid back across the room",
    );
    assert.ok(
      steps.every(([moved, turned]) => moved <= 0 || moved > 1 || turned > -0.01),
      "it always turned forwards",
    );
  });

  it("screens at 30, 60 and 144 Hz show the same picture at the same time", async () => {
    const room = await world.server.room(spinner);
    const page = await world.open(room.url);
    await room.command({ type: "firework", at: [6, 5] });
    const play = await page.evaluateHandle(record, 50);
    const [slow, usual, fast] = await play.evaluate((at) =>
      [30, 60, 144].map((hertz) => {
        const { renderer, trails, canvas } = window.ballroom;
        const shared = at(hertz).filter((_, i) => (i + 1) % (hertz / 2) === 0);
        return shared.slice(0, 3).map((picture) => {
          renderer.paint(picture, trails);
          return canvas.toDataURL("image/jpeg");
        });
      }),
    );
    assert.equal(new Set(slow).size, 3, "the picture changes with time");
    assert.ok(slow.every((picture, i) => picture === usual[i] && picture === fast[i]));
  });

  it("a hidden tab takes no bytes, and comes back to the present with no backlog of fireworks", async () => {
    const room = await world.server.room(space([ball([4, 4], { velocity: [3, 1], restitution: 1 })]));
    const page = await world.open(room.url);
    const client = () =>
      page.evaluate(() => ({
        ...window.ballroom.client.welcome,
        status: window.ballroom.client.status,
        bytes: window.ballroom.client.bytesReceived,
      }));
    await setHidden(page, true);
    await until(async () => (await client()).status === "closed");
    const asleep = await client();
    await room.command({ type: "firework", at: [16, 4] });
    await room.command({ type: "pause" });
    // Stepping by hand lets the firework's whole life pass in less time than waiting would.
    for (let batch = 0; batch < 10; batch++)
      await Promise.all(Array.from({ length: 38 }, () => room.command({ type: "step" })));
    await room.command({ type: "resume" });
    assert.deepEqual(await client(), asleep);

    const { tick } = await room.state();
    const firstFrame = page.evaluate(
      () => new Promise((resolve) => window.ballroom.client.frames.listen((frame) => resolve(frame.tick))),
    );
    await setHidden(page, false);
    assert.ok((await firstFrame) >= tick - 2);
    await page.waitForFunction((present) => window.ballroom.drawnFrame.tick > present, tick);
    assert.deepEqual(await drawnProps(page, "firework"), []);
    assert.equal((await client()).player, asleep.player);
  });

  for (const deviceScaleFactor of [1, 1.25, 3]) {
    it(`a touch takes the ball under it at pixel ratio ${deviceScaleFactor}, and after rotating or scrolling`, async () => {
      const row = [12, 14, 16, 18, 20].map((x) => ball([x, 9], { shape: { circle: 0.9 } }));
      const page = await world.open((await world.server.room(space(row))).url, { ...PHONE, deviceScaleFactor });
      await showWholeRoom(page);
      const touch = await fingers(page);
      const take = async (index) => {
        await shown(page);
        const { id, position } = (await drawnBodies(page))[index];
        await touch("Start", await toScreen(page, position));
        await until(async () => (await heldIds(page)).includes(id));
        await touch("Cancel");
      };
      await take(1);
      await page.setViewportSize({ width: 740, height: 360 });
      await page.waitForFunction(
        (width) => window.ballroom.canvas.width === width,
        Math.round(740 * deviceScaleFactor),
      );
      await take(3);
      await page.evaluate(() => {
        Object.assign(document.querySelector(".viewer").style, {
          position: "relative",
          height: "360px",
          margin: "300px 0",
        });
        scrollTo(0, 260);
      });
      await take(4);
    });
  }

  it("letting go outside the window, or a cancelled touch, releases exactly once", async () => {
    const page = await world.open((await world.server.room(space([ball([4, 9]), ball([20, 4])]))).url, {
      hasTouch: true,
    });
    const sent = await noteCommands(page);
    await hold(page, [4, 9], [6, 9]);
    await page.mouse.move(-200, 300);
    await until(async () => (await heldIds(page)).length === 1);
    await page.mouse.up();
    await until(async () => (await heldIds(page)).length === 0);
    assert.equal((await sent("release")).length, 1);

    const touch = await fingers(page);
    await touch("Start", await toScreen(page, [20, 4]));
    await until(async () => (await heldIds(page)).length === 1);
    await touch("Cancel");
    await until(async () => (await heldIds(page)).length === 0);
    assert.equal((await sent("release")).length, 2);
    assert.deepEqual(await sent("tap"), []);
  });

  it("keys work by position, are let go with the focus, and steer nothing while typing", async () => {
    const page = await world.open((await world.server.room("ships")).url);
    const sent = await noteCommands(page);
    const held = async () => (await sent("keys")).map(({ down }) => down);
    // On AZERTY, the key in QWERTY's W position types a z.
    const session = await page.context().newCDPSession(page);
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
    assert.deepEqual(await held(), [["up"]]);
    await page.evaluate(() => window.dispatchEvent(new Event("blur")));
    assert.deepEqual(await held(), [["up"], []]);

    await page.getByRole("button", { name: "People" }).click();
    await page.getByLabel("Your name").pressSequentially("wasd ");
    assert.equal((await held()).length, 2);
  });

  it("a guest who is set to watch in mid-gesture lets go of the ball and of the key", async () => {
    const room = await world.server.room({ ...space([ball([4, 9])]), avatar: ball([20, 4], { steer: { ball: 1 } }) });
    const page = await world.open(room.url);
    await hold(page, [4, 9], [6, 9]);
    await page.keyboard.down("ArrowRight");
    await until(async () => (await heldIds(page)).length === 1);
    await room.command({ type: "settings", guests: "watch" });
    await until(async () => (await heldIds(page)).length === 0);
    assert.deepEqual(await page.evaluate(() => window.ballroom.steering.down), []);
  });

  it("a swipe over the room throws the ball and leaves the page still", async () => {
    const room = await world.server.room(space([ball([16, 3])], { boundary: "wrap" }));
    const page = await world.open(room.url, PHONE);
    await page.evaluate(() =>
      Object.assign(document.querySelector(".viewer").style, {
        position: "relative",
        height: "740px",
        marginBottom: "900px",
      }),
    );
    await flick(page, [16, 3], [16, 9], 15, { byFinger: true });
    // The finger stopped at 9, so only a throw takes the ball further.
    const { velocity } = await until(async () => (await room.state()).bodies.find(({ position }) => position[1] > 13));
    assertNear(velocity, [0, 15], 1);
    assert.equal(await page.evaluate(() => scrollY), 0);
  });

  it("the wheel zooms about the pointer, and the right or middle button pans without touching a ball", async () => {
    const page = await world.open((await world.server.room(space([ball([12, 8], { color: "#00ff00" })]))).url);
    const sent = await noteCommands(page);
    const centre = () => toScreen(page, [12, 8]);
    const radius = async () => (await toScreen(page, [13, 8]))[0] - (await centre())[0];
    const [home, wholeRoomRadius] = [await centre(), await radius()];
    const wholeRoomArea = await until(() => greenPixels(page));
    await page.mouse.move(...home);
    await page.mouse.wheel(0, -500);
    await until(async () => (await greenPixels(page)) > 5 * wholeRoomArea);
    assertNear((await radius()) / wholeRoomRadius, Math.E, 0.01);
    assertNear(await centre(), home, 2);

    for (const button of ["right", "middle"]) {
      const [x, y] = await centre();
      await page.mouse.down({ button });
      await page.mouse.move(x + 90, y - 40, { steps: 3 });
      await page.mouse.up({ button });
      assertNear(await centre(), [x + 90, y - 40], 2);
    }
    assert.deepEqual(await sent("grab"), []);

    // Zooming out stops at the whole room, wherever the pointer is.
    await page.mouse.wheel(0, 2000);
    await until(async () => (await radius()) < 2 * wholeRoomRadius);
    assertNear([...(await centre()), await radius()], [...home, wholeRoomRadius], 0.01);
  });

  it("a touch screen gets buttons for the scene's controls", async () => {
    const page = await world.open((await world.server.room("ships")).url, PHONE);
    const sent = await noteCommands(page);
    await button(page, "Up").tap();
    await until(async () => (await sent("keys")).length >= 2);
    assert.deepEqual(
      (await sent("keys")).map(({ down }) => down),
      [["up"], []],
    );
  });
});
