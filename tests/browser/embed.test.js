// Rooms in someone else's page. The pages are made of the examples in docs/embed.md.
import assert from "node:assert/strict";
import { it } from "node:test";
import { PHONE } from "./support/browser.js";
import { examples } from "./support/docs.js";
import { button, colorAt, drawnProps, noteCommands, sees } from "./support/observe.js";
import { drawnBodies, fingers, flick, hold, shown, tap, toScreen } from "./support/play.js";
import { startRelay } from "./support/relay.js";
import { ball, crowd, space } from "./support/scenes.js";
import { startSite } from "./support/site.js";
import { assertNear, suite, until } from "./support/suite.js";

const site = await startSite();
const flags = ["--allow-origin", site.origin];
const LONG_READ = '<p style="height: 3000px">Words</p>';

const iframe = (url) => examples("html", url)[0];
const element = (url, more = "") => examples("html", url)[1].replace("<ballroom-room ", `<ballroom-room ${more} `);
const script = () => examples("html")[2];
const scrolled = (page) => page.evaluate(() => scrollY);
const heldBy = async (page) => (await drawnProps(page, "hand")).filter(({ holding }) => holding).length;

/** Makes one element's handle the page's own, which is the one that the helpers use. */
const choose = (page, index) =>
  page.evaluate((nth) => {
    window.element = document.querySelectorAll("ballroom-room")[nth];
    window.ballroom = window.element.ballroom;
  }, index);

async function openPage(world, html, options) {
  const page = await world.open(site.page(html, options), options);
  await choose(page, 0);
  return page;
}

async function swipeUp(page, [x, y]) {
  await Promise.all(page.frames().map(shown));
  const touch = await fingers(page);
  await touch("Start", [x, y]);
  for (let step = 1; step <= 8; step++) await touch("Move", [x, y - step * 12]);
  await touch("End");
}

/** Runs in the page, first: keeps count of everything that a room could leave behind. */
function keepAccounts() {
  const [sockets, contexts, timers] = [[], [], new Set()];
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      sockets.push(super(url));
    }
  };
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, settings) {
    const context = getContext.call(this, kind, settings);
    if (kind === "webgl2") contexts.push(context);
    return context;
  };
  for (const [start, stop] of [
    ["setTimeout", "clearTimeout"],
    ["setInterval", "clearInterval"],
    ["requestAnimationFrame", "cancelAnimationFrame"],
  ]) {
    const [realStart, realStop] = [window[start], window[stop]];
    window[start] = (action, ...rest) => {
      const id = realStart(
        (...given) => {
          if (start !== "setInterval") timers.delete(start + id);
          action(...given);
        },
        ...rest,
      );
      timers.add(start + id);
      return id;
    };
    window[stop] = (id) => timers.delete(start + id) && realStop(id);
  }
  window.accounts = () => ({
    socketsMade: sockets.length,
    sockets: sockets.filter(({ readyState }) => readyState !== WebSocket.CLOSED).length,
    contexts: contexts.filter((gl) => !gl.isContextLost()).length,
    timers: timers.size,
  });
}

const accounts = (page) => page.evaluate(() => window.accounts());
const costsNothing = (page) =>
  until(async () => {
    const { sockets, contexts, timers } = await accounts(page);
    return sockets + contexts + timers === 0;
  });

suite(
  "an embedded room",
  (world) => {
    it("plays on another site, under a path prefix and a strict policy, and gives scripts its handle", async (test) => {
      const { base } = await startRelay(test, world.server, { prefix: "/lab/physics" });
      const room = await world.server.room(space([ball([4, 9])], { boundary: "wrap" }));
      const server = new URL(base).host;
      const policy = `default-src 'none'; script-src 'unsafe-inline' ${server}; img-src ${server}; connect-src http://${server} ws://${server}`;
      const page = await openPage(world, element(`${base}/r/${room.id}`) + script(), {
        headers: { "content-security-policy": policy },
      });
      await flick(page, [4, 9], [7, 9], 10);
      await until(async () => (await drawnBodies(page))[0].position[0] > 12);
      await button(page, "Celebrate").click();
      await until(async () => (await drawnProps(page, "firework"))[0]?.shell === "heart");
      await world.open(site.page(element(room.url, 'name="<b>Ada</b>"')));
      await sees(page, "<b>Ada</b> is here");
      assert.equal(await page.getByRole("link").getAttribute("href"), `${base}/r/${room.id}`);
    });

    it("says why it is empty: a site that is not allowed, no such room, or no address", async () => {
      const { url } = await world.server.room(space([]));
      const options = { joined: false, expectedErrors: /403/ };
      for (const html of [element(url), element(url).replace("<script", '<script type="module"')]) {
        const page = await world.open(site.page(html, { at: site.otherOrigin }), options);
        await sees(page, `--allow-origin ${site.otherOrigin}`);
      }
      const page = await world.open(site.page(`${element(`${url}-gone`)}<ballroom-room></ballroom-room>`), options);
      await sees(page, /no room/i);
      await sees(page, "This room has no address");
      await page
        .locator("ballroom-room")
        .first()
        .evaluate((first, src) => first.setAttribute("src", src), url);
      await page.locator("[data-ready]").waitFor();
    });

    it("shares a page with others, and follows its size and a transform", async () => {
      const colors = ["#ff0000", "#00ff00"];
      const rooms = await Promise.all(
        colors.map((color) => world.server.room(space([ball([8, 9], { color, shape: { box: [4, 4] } })]))),
      );
      const styles =
        "<style>* { color: red; font: 40px serif; box-sizing: content-box } canvas { display: none }</style>";
      const page = await openPage(
        world,
        styles + rooms.map(({ url }) => element(url, 'style="width: 400px"')).join(""),
      );
      await page.locator("[data-ready]").nth(1).waitFor();
      for (const index of [0, 1]) {
        await choose(page, index);
        assert.ok((await colorAt(page, [8, 9]))[index] > 200);
      }
      await page.evaluate(() => Object.assign(window.element.style, { width: "300px", height: "400px" }));
      await page.waitForFunction(() => window.ballroom.canvas.width === 300 && window.ballroom.canvas.height === 400);
      await page.evaluate(() => Object.assign(window.element.style, { scale: "0.5" }));
      const { x, y } = await page.locator("ballroom-room").nth(1).boundingBox();
      assertNear(await toScreen(page, [8, 9]), [x + 150 / 4, y + 100], 0.5);
      await hold(page, [8, 9], [20, 9]);
      await until(async () => Math.abs((await rooms[1].state()).bodies[0].position[0] - 20) < 0.5);
      assert.deepEqual((await rooms[0].state()).bodies[0].position, [8, 9]);
      assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);
    });

    it("leaves the page its wheel, its keys and its focus, and steers only once it is clicked", async () => {
      const [still, ships] = await Promise.all([space([]), "ships"].map((scene) => world.server.room(scene)));
      const small = 'style="width: 400px"';
      const page = await openPage(world, element(still.url, small) + element(ships.url, small) + LONG_READ);
      await page.locator("[data-ready]").nth(1).waitFor();
      await page.evaluate(() => {
        window.taken = [];
        for (const type of ["keydown", "wheel"])
          addEventListener(type, (event) => window.taken.push(event.defaultPrevented));
      });
      const isTaken = async (input) => {
        await input;
        return (await until(() => page.evaluate(() => window.taken.length && window.taken.splice(0))))[0];
      };
      assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
      assert.equal(await isTaken(page.keyboard.press("ArrowUp")), false);
      await tap(page, [16, 9]);
      assert.equal(await isTaken(page.keyboard.press("ArrowUp")), false);

      await choose(page, 1);
      const sent = await noteCommands(page);
      await tap(page, [16, 9]);
      assert.equal(await isTaken(page.keyboard.press("ArrowUp")), true);
      assert.deepEqual(
        (await sent("keys")).map(({ down }) => down),
        [["up"], []],
      );
      assert.equal(await isTaken(page.mouse.wheel(0, 100)), false);
      await until(async () => (await scrolled(page)) === 100);
    });

    it("scrolls under a swipe if it is only for watching, and otherwise throws and keeps still", async () => {
      const room = await world.server.room(space([ball([16, 3])], { boundary: "wrap" }));
      const page = await openPage(world, `<p style="height: 300px"></p>${element(room.url)}${LONG_READ}`, PHONE);
      await shown(page);
      await flick(page, [16, 3], [16, 9], 15, { byFinger: true });
      const { velocity } = await until(async () =>
        (await room.state()).bodies.find(({ position }) => position[1] > 13),
      );
      assertNear(velocity, [0, 15], 1);
      assert.equal(await scrolled(page), 0);

      const sent = await noteCommands(page);
      await page.evaluate(() => window.element.toggleAttribute("watch"));
      await swipeUp(page, await toScreen(page, [16, 3]));
      await until(async () => (await scrolled(page)) > 50);
      assert.deepEqual(await sent("grab"), []);
    });

    it("does the same in an iframe, from a site that the server has not heard of", async () => {
      const room = await world.server.room(space([ball([16, 9], { shape: { circle: 3 } })], { boundary: "wrap" }));
      const swipeOver = async (mode) => {
        const html = `<p style="height: 300px"></p>${iframe(room.url).replace("?embed", mode)}${LONG_READ}`;
        const page = await world.open(site.page(html, { at: site.otherOrigin }), { ...PHONE, joined: false });
        const canvas = page.frameLocator("iframe").locator("[data-ready]");
        const { x, y, width, height } = await canvas.boundingBox();
        await swipeUp(page, [x + width / 2, y + height / 2]);
        return page;
      };
      const height = async () => (await room.state()).bodies[0].position[1];
      const watcher = await swipeOver("?watch");
      await until(async () => (await scrolled(watcher)) > 50);
      assert.equal(await height(), 9);
      const player = await swipeOver("?embed");
      await until(async () => (await height()) !== 9);
      assert.equal(await scrolled(player), 0);

      const status = () => player.frames()[1].evaluate(() => window.ballroom.client.status);
      assert.equal(await status(), "live");
      await player.evaluate(() => scrollTo(0, 2000));
      await until(async () => (await status()) === "closed");
    });

    it("has none of the browser's host keys when the whole viewer is framed", async () => {
      const room = await world.server.room(space([]));
      const page = await world.open(room.hostUrl);
      await page.waitForFunction(() => window.ballroom.client.room.host);
      // The same site as the server, so the browser does not partition the frame's storage.
      await page.goto(site.page(iframe(room.url).replace("?embed", ""), { at: site.otherOrigin }));
      await page.frameLocator("iframe").locator("[data-ready]").waitFor();
      const pause = () => window.ballroom.request({ type: "pause" }).catch(({ code }) => code);
      assert.equal(await page.frames()[1].evaluate(pause), "forbidden");
    });
  },
  { flags },
);

suite(
  "what an embedded room costs",
  (world) => {
    const options = { viewport: { width: 400, height: 300 }, prepare: (page) => page.addInitScript(keepAccounts) };

    it("is nothing before it is scrolled to and after it is scrolled past, unless a script calls", async () => {
      const room = await world.server.room(crowd());
      const page = await openPage(world, LONG_READ + element(room.url), { ...options, joined: false });
      await costsNothing(page);
      assert.equal((await accounts(page)).socketsMade, 0);
      await page.evaluate(() => window.element.scrollIntoView());
      await until(async () => (await accounts(page)).contexts === 1);
      await page.evaluate(() => scrollTo(0, 0));
      await costsNothing(page);

      const spawn = { type: "spawn", body: ball([16, 17]) };
      const { id } = await page.evaluate((command) => window.ballroom.request(command), spawn);
      assert.equal((await room.state()).bodies.at(-1).id, id);
      await costsNothing(page);
    });

    it("is one socket however it is moved, and nothing once it is removed", async () => {
      const room = await world.server.room(crowd());
      const page = await openPage(world, `${element(room.url)}<main></main>`, options);
      await hold(page, [1, 1]);
      await until(async () => (await heldBy(page)) === 1);
      await page.evaluate(() => {
        window.element.remove();
        document.querySelector("main").append(window.element);
      });
      await until(async () => (await heldBy(page)) === 0);
      await page.mouse.up();
      assert.equal((await accounts(page)).socketsMade, 1);

      await page.evaluate(() => window.element.remove());
      await costsNothing(page);
      await page.evaluate(() => document.body.append(window.element));
      await until(async () => (await accounts(page)).contexts === 1);
      await hold(page, (await drawnBodies(page))[1].position);
      await until(async () => (await heldBy(page)) === 1);
      await page.mouse.up();
    });

    it("is not even its memory, since nothing in the page is left holding it", async () => {
      const { url } = await world.server.room(crowd());
      const page = await openPage(world, element(url), { viewport: options.viewport });
      // Preact keeps whatever it rendered last, so another room takes this one's place.
      await page.evaluate(() => {
        window.left = new WeakRef(window.ballroom);
        window.element.replaceWith(window.element.cloneNode());
        window.element = window.ballroom = undefined;
      });
      await until(async () => {
        await page.requestGC();
        return page.evaluate(() => window.left.deref() === undefined);
      });
    });
  },
  { flags, webgl: true },
);
