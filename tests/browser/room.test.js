import assert from "node:assert/strict";
import { it } from "node:test";
import { button, colorAt, drawnProps, greenPixels, noteCommands, sees } from "./support/observe.js";
import { drawnBodies, flick, hold, hover, tap } from "./support/play.js";
import { startRelay } from "./support/relay.js";
import { ball, crowd, placeInCrowd, space } from "./support/scenes.js";
import { startServer } from "./support/server.js";
import { assertNear, suite, suiteWithAndWithoutWebGl, until } from "./support/suite.js";

suiteWithAndWithoutWebGl("a shared room", (world) => {
  it("shows one page's throw on another, and a firework sent by HTTP on both", async () => {
    const room = await world.server.room(space([ball([4, 4])], { boundary: "wrap" }));
    const [thrower, watcher] = await Promise.all([world.open(room.url), world.open(room.url)]);
    await flick(thrower, [4, 4], [7, 4], 10);
    await until(async () => (await drawnBodies(watcher))[0].position[0] > 15);
    const [{ velocity }] = (await room.state()).bodies;
    assertNear(velocity, [10, 0], 0.5);

    await room.command({ type: "clear" });
    for (const page of [thrower, watcher]) await until(async () => (await greenPixels(page)) === 0);
    // The room is stepped into the burst and left there, so that a slow page cannot miss it.
    await room.command({ type: "pause" });
    await room.command({ type: "firework", at: [16, 12], shell: "willow", color: "#00ff00" });
    await room.command({ type: "firework", at: [16, 12], shell: "peony", color: "#00ff00" });
    for (let batch = 0; batch < 3; batch++)
      await Promise.all(Array.from({ length: 33 }, () => room.command({ type: "step" })));
    await Promise.all([thrower, watcher].map((page) => until(async () => (await greenPixels(page)) > 1000)));
  });

  const screens = { large: { deviceScaleFactor: 1.25 }, small: { viewport: { width: 700, height: 400 } } };
  for (const [size, screen] of Object.entries(screens)) {
    it(`draws each ball of a crowd in its place and colour, on a ${size} screen`, async () => {
      const page = await world.open((await world.server.room(crowd())).url, screen);
      assert.equal(
        await page.evaluate(() => window.ballroom.renderer.batchRenderer.name),
        world.webgl ? "WebGL" : "ImageData",
      );
      for (const i of [0, 49, 602, 1199])
        assert.deepEqual(
          await colorAt(page, placeInCrowd(i)),
          [0, 1, 2].map((channel) => (channel === i % 3 ? 255 : 0)),
        );
      assert.ok(Math.max(...(await colorAt(page, [1.3, 1.3]))) < 150, "the gap between balls shows the sky");
    });
  }

  it("draws a box in a crowd with its corners, at its angle", async () => {
    const scene = crowd();
    scene.bodies.push({ shape: { box: [0.5, 0.3] }, position: [16, 17], angle: Math.PI / 6, color: "#00ff00" });
    const page = await world.open(`${(await world.server.room(scene)).url}?watch`, { deviceScaleFactor: 1.5 });
    const isGreen = async (along, across) => {
      const [cos, sin] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];
      return (await colorAt(page, [16 + along * cos - across * sin, 17 + along * sin + across * cos]))[1] > 200;
    };
    for (const [end, side] of [
      [1, 1],
      [1, -1],
      [-1, 1],
      [-1, -1],
    ]) {
      assert.ok(await isGreen(end * 0.215, side * 0.115));
      assert.ok(!(await isGreen(end * 0.285, side * 0.115)) && !(await isGreen(end * 0.215, side * 0.185)));
    }
  });
});

suite("the way into a room", (world) => {
  it("drops a newcomer at / into main, with a hint, and a tap on the sky launches a rocket", async () => {
    const page = await world.open(world.server.base);
    const [{ hint, size }] = await drawnProps(page, "stage");
    await sees(page, hint);
    // The marbles start high up, and a tap on one would kick it.
    const sky = [size[0] / 2, size[1] * 0.88];
    const isClear = ({ position: [x, y] }) => Math.hypot(x - sky[0], y - sky[1]) > 4;
    await until(async () => (await drawnBodies(page)).every(isClear));
    await tap(page, sky);
    await until(async () => (await drawnProps(page, "firework")).some(({ by }) => by));
  });

  it("says so while the scene is marked as overloaded", async () => {
    const page = await world.open((await world.server.room(space([]))).url);
    const mark = (overloaded) =>
      page.evaluate((value) => {
        const { frame, changed } = window.ballroom.client;
        for (const prop of frame.props.values()) if (prop.type === "stage") prop.overloaded = value;
        changed.emit();
      }, overloaded);
    await mark(true);
    await sees(page, "too crowded to be exact");
    await mark(false);
    await page.getByText("too crowded to be exact").waitFor({ state: "detached" });
  });

  it("says so while its heartbeats are marked as slowed", async () => {
    const page = await world.open((await world.server.room(space([]))).url);
    await page.evaluate(() => {
      const { client } = window.ballroom;
      client.changed.listen(() => {
        if (client.heartbeat) client.heartbeat.slowed = window.isSlowed;
      });
      window.isSlowed = true;
    });
    await sees(page, "this room runs slowly");
    await page.evaluate(() => {
      window.isSlowed = false;
    });
    await page.getByText("this room runs slowly").waitFor({ state: "detached" });
  });

  it("keeps a path prefix in the page, its assets, the socket, the API and the link", async (test) => {
    const relay = await startRelay(test, world.server, { prefix: "/lab/physics" });
    const page = await world.open(`${relay.base}/`);
    await button(page, "Scenes").click();
    await page.getByRole("dialog").getByRole("listitem").nth(1).click();
    await page.waitForURL(`${relay.base}/r/*`);
    await button(page, "Share").click();
    assert.equal(await page.getByLabel("Link", { exact: true }).inputValue(), page.url());
    await world.open(`${page.url()}/remote`);
  });

  it("says so when the link goes silent, lets go of the ball, and comes back as the same player", async (test) => {
    const relay = await startRelay(test, world.server);
    const room = await world.server.room(space([ball([4, 4])]));
    const [page, friend] = await Promise.all([world.open(`${relay.base}/r/${room.id}`), world.open(room.url)]);
    const player = () => page.evaluate(() => window.ballroom.client.welcome.player);
    const isHeld = async () => (await drawnProps(friend, "hand")).some(({ holding }) => holding);
    const before = await player();
    await hold(page, [4, 4], [6, 6]);
    await until(isHeld);
    relay.isDown = true;
    await sees(page, "Reconnecting");
    await until(async () => !(await isHeld()));
    relay.isDown = false;
    await page.getByText("Reconnecting").waitFor({ state: "detached" });
    assert.equal(await player(), before);
  });

  it("comes back after a restart, with the key that is still down, and without the ball that it held", async (test) => {
    const listen = ["--data", "none", "--scene", "workshop", "--listen"];
    const first = await startServer(...listen, "127.0.0.1:0");
    const page = await world.open(first.base, { expectedErrors: /WebSocket connection|ERR_CONNECTION/ });
    const sent = await noteCommands(page);
    const { id, position } = await page.evaluate(() => {
      const { drawnFrame: frame } = window.ballroom;
      return frame.bodyAt(frame.looks.findLastIndex((look) => !look.fixed));
    });
    await hold(page, position);
    await page.keyboard.down("ArrowRight");
    await until(async () => (await drawnProps(page, "hand")).some(({ holding }) => holding?.body === id));
    await first.stop();
    await sees(page, "Reconnecting");
    const { length: before } = await sent("keys");
    const second = await startServer(...listen, new URL(first.base).host);
    test.after(() => second.stop());
    assert.deepEqual((await until(async () => (await sent("keys"))[before])).down, ["right"]);
    await page.waitForFunction((body) => !window.ballroom.prediction.holds(body), id);
    await page.getByText("Reconnecting").waitFor({ state: "detached" });
    await page.close();
  });

  it("is as close behind the server as before, two seconds after a stall", async () => {
    const page = await world.open((await world.server.room(space([]))).url);
    const lags = await page.evaluate(() =>
      // A stalled server loses its ticks; a stalled link delivers them all at once.
      [
        (tick) => tick / 0.06 + (tick > 120 ? 3000 : 0),
        (tick) => (tick > 120 ? Math.max(tick / 0.06, 5000) : tick / 0.06),
      ].map((arrival) => {
        const clock = new window.ballroom.timeline.clock.constructor();
        const lagBy = [];
        for (let tick = 0; arrival(tick) <= 7000; tick += 2) {
          clock.arrived(tick, arrival(tick));
          lagBy[tick] = tick - clock.tickAt(arrival(tick));
        }
        return [lagBy[120], lagBy.at(-1)];
      }),
    );
    for (const [before, after] of lags) assertNear([before, after], [2.4, 2.4], 0.5);
  });

  it("shows one's own drag before the server has heard of it, and blends the throw back with no jump", async (test) => {
    const relay = await startRelay(test, world.server, { roundTripMs: 150 });
    const room = await world.server.room(space([ball([4, 9])], { size: [200, 100] }));
    await room.command({
      type: "edit",
      id: (await room.state()).bodies[0].id,
      shape: { circle: 4 },
      position: [20, 50],
    });
    const page = await world.open(`${relay.base}/r/${room.id}`);
    await page.evaluate(() => {
      const { drawn, client, canvas } = window.ballroom;
      window.path = [];
      canvas.addEventListener("pointermove", ({ buttons }) => buttons && window.path.push("moved"));
      drawn.listen(({ x, tick }) => {
        const times = [tick / 60, performance.now() / 1000];
        window.path.push({ drawn: x[0], times, isStarved: tick > client.frame.worldTick });
      });
    });
    await hold(page, [20, 50]);
    await hover(page, [26, 50]);
    await until(async () => (await room.state()).bodies[0].position[0] > 25.9);
    await page.mouse.up();
    const dragged = await page.evaluate(() => window.path.splice(0));
    assertNear(dragged[dragged.indexOf("moved") + 1].drawn, 26, 0.3);

    const speed = 30;
    await page.evaluate(() => addEventListener("pointerup", () => window.path.splice(0)));
    await flick(page, [26, 50], [38, 50], speed);
    await page.waitForFunction(() => window.path.some(({ drawn }) => drawn > 110));
    await room.command({ type: "pause" });
    const flight = (await page.evaluate(() => window.path)).filter((entry) => entry !== "moved");
    for (let i = 1; flight[i - 1].drawn <= 110; i++) {
      const [before, now] = [flight[i - 1], flight[i]];
      const moved = now.drawn - before.drawn;
      const took = Math.max(...now.times.map((seconds, clock) => seconds - before.times[clock]));
      // A stream that stalls leaves the page nothing to go on with, and its clock is then set back.
      const isStalled = before.isStarved || now.isStarved;
      assert.ok((moved > -1 || isStalled) && moved < 2 * speed * took + 1, `it moved ${moved} m in ${took} s`);
    }
    const [x] = (await room.state()).bodies[0].position;
    await until(async () => Math.abs((await drawnBodies(page))[0].position[0] - x) < 0.1);
  });
});

suite(
  "a refusal",
  (world) => {
    it("of a room that does not exist is a sentence, with a way out", async () => {
      const page = await world.open(`${world.server.base}/r/nowhere`, { joined: false, expectedErrors: /404/ });
      await sees(page, /no room|no such room/i);
      await button(page, "Go to the main room").click();
      await page.locator("[data-ready]").waitFor();
    });

    it("of a full room is a sentence", async () => {
      const room = await world.server.room(space([]));
      await world.open(room.url);
      await sees(await world.open(room.url, { joined: false }), "Room full");
    });

    it("of a newer server asks for a reload", async () => {
      const room = await world.server.room(space([]));
      const prepare = (page) =>
        page.routeWebSocket(/ws/, (socket) =>
          socket.connectToServer().onMessage((bytes) => {
            const version = bytes.indexOf("protocol");
            if (version >= 0) bytes[version + "protocol".length]++;
            socket.send(bytes);
          }),
        );
      await sees(await world.open(room.url, { prepare, joined: false }), "The server is newer than this page");
    });
  },
  { flags: ["--max-room-clients", "1"] },
);
