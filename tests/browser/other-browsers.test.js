// The main things that a player does, in the two browser engines that the other tests do not use.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { drawnProps, greenPixels } from "./support/observe.js";
import { launchFirefox, launchWebKit } from "./support/other-browsers.js";
import { drawnBodies, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { startServer } from "./support/server.js";
import { until } from "./support/suite.js";

/** Runs in the page. WebKit's driver does not report the console. */
function noteErrors() {
  window.errors = [];
  addEventListener("error", ({ message }) => window.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
}

/** Runs in the page: counts the sockets that it dials, and its requests over HTTP. */
function countAttempts() {
  const Connection = window.ballroom.client.connection.constructor;
  const { fetch } = window;
  window.attempts = { sockets: 0, requests: 0 };
  Connection.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.attempts.sockets++;
    }
  };
  window.fetch = (...request) => {
    window.attempts.requests++;
    return fetch(...request);
  };
}

for (const [name, launch] of Object.entries({ Firefox: launchFirefox, WebKit: launchWebKit })) {
  describe(name, { timeout: 600_000 }, () => {
    let page, server;
    before(async () => {
      server = await startServer();
      page = await launch();
    });
    afterEach(async () => assert.deepEqual(await page.evaluate(() => window.errors), []));
    after(() => Promise.all([page?.close(), server?.stop()]));

    async function open(url) {
      await page.goto(url);
      await page.evaluate(noteErrors);
      await until(() =>
        page.evaluate(() => !!document.querySelector("[data-ready]") && !!document.querySelector(".toolbar")),
      );
    }

    async function pressAlong(...points) {
      const moves = [];
      for (const point of points) {
        const [x, y] = (await toScreen(page, point)).map(Math.round);
        moves.push({ type: "pointerMove", x, y, duration: 0 });
      }
      const rest = moves.slice(1).flatMap((move) => [{ type: "pause", duration: 15 }, move]);
      await page.useMouse([moves[0], { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }]);
    }

    it("throws a ball", async () => {
      const room = await server.room(space([ball([4, 9])], { boundary: "wrap" }));
      await open(room.url);
      const state = async () => (await room.state()).bodies[0];
      // These drivers cannot set an event's time, so on a busy machine a throw may be a drop, and is then tried again.
      await until(async () => {
        const { id } = await state();
        await room.command({ type: "edit", id, position: [4, 9], velocity: [0, 0] });
        await until(async () => (await drawnBodies(page))[0].position[0] < 4.1);
        await pressAlong(...[4, 5, 6, 7, 8, 9].map((x) => [x, 9]));
        await page.evaluate(() => window.ballroom.request({ type: "ping" }));
        return (await state()).velocity[0] > 3;
      });
      await until(async () => (await drawnBodies(page))[0].position[0] > 16);
    });

    it("launches a firework with a tap, and draws a burst and a message", async () => {
      const room = await server.room(space([]));
      await open(room.url);
      await page.evaluate(() => document.querySelector("[aria-label=Firework]").click());
      await until(() => page.evaluate(() => !!document.querySelector(".options")));
      await pressAlong([16, 12]);
      await until(async () => (await drawnProps(page, "firework")).length === 1);

      for (const launch of [{ shell: "peony" }, { shell: "text", text: "Hello there" }]) {
        await room.command({ type: "pause" });
        await room.command({ type: "reset" });
        await until(async () => (await greenPixels(page)) === 0);
        await room.command({ type: "firework", at: [16, 12], color: "#00ff00", ...launch });
        for (let batch = 0; batch < 3; batch++)
          await Promise.all(Array.from({ length: 36 }, () => room.command({ type: "step" })));
        await until(async () => (await greenPixels(page)) > 200);
      }
    });

    it("reconnects after a restart, and dials no sockets while it polls for the server", async (test) => {
      const listen = ["--data", "none", "--listen"];
      const first = await startServer(...listen, "127.0.0.1:0");
      test.after(() => first.stop());
      await open(first.base);
      await page.evaluate(countAttempts);
      const attempts = () => page.evaluate(() => window.attempts);
      await first.stop();
      await until(() => page.evaluate(() => document.body.textContent.includes("Reconnecting")));
      await until(async () => (await attempts()).requests > 0);
      const before = await attempts();
      await until(async () => (await attempts()).requests >= before.requests + 4);
      assert.equal((await attempts()).sockets, before.sockets);

      const second = await startServer(...listen, new URL(first.base).host);
      test.after(() => second.stop());
      await until(() => page.evaluate(() => window.ballroom.client.status === "live"));
    });
  });
}
