// What a page does while its server stalls or is away, and when it is back.
import assert from "node:assert/strict";
import { it } from "node:test";
import { button, sees } from "./support/observe.js";
import { tap } from "./support/play.js";
import { space } from "./support/scenes.js";
import { suite, until } from "./support/suite.js";

const playerOf = (page) => page.evaluate(() => window.ballroom.client.welcome.player);
const isLive = (page) => page.waitForFunction(() => window.ballroom.client.status === "live");

suite("an outage", (world) => {
  it("of a frozen server is waited out over HTTP, clicks are answered, and the player is the same", async (test) => {
    const room = await world.server.room(space([]));
    const page = await world.open(room.url, { viewport: { width: 640, height: 360 } });
    const before = await playerOf(page);
    const [sockets, polls] = [[], []];
    page.on("websocket", (socket) => sockets.push(socket));
    page.on("request", (request) => request.method() === "POST" && polls.push(request));
    await button(page, "Firework").click();
    world.server.signal("SIGSTOP");
    test.after(() => world.server.signal("SIGCONT"));
    await sees(page, "Reconnecting");
    await tap(page, [16, 9]);
    await sees(page, "The connection was down.");
    await until(() => polls.length >= 2);
    assert.equal(sockets.length, 1);
    world.server.signal("SIGCONT");
    await isLive(page);
    assert.equal(await playerOf(page), before);
  });

  it("leaves a handshake that arrives late, which does not cost the page its player; a second tab does", async () => {
    const room = await world.server.room(space([]));
    let holdsNext = false;
    const held = [];
    const prepare = (blank) =>
      blank.routeWebSocket(/ws/, (socket) => {
        if (holdsNext) held.push(socket.url());
        else socket.connectToServer();
        holdsNext = false;
      });
    const page = await world.open(room.url, { viewport: { width: 640, height: 360 }, prepare });
    const before = await playerOf(page);
    holdsNext = true;
    await page.evaluate(() => window.ballroom.client.open());
    await until(() => held.length === 1);
    await page.evaluate(() => window.ballroom.client.open());
    await isLive(page);

    const arriveLate = () =>
      page.evaluate(async (url) => {
        const { client } = window.ballroom;
        const { welcome } = client;
        new WebSocket(url).onmessage = ({ target }) => target.close();
        while (client.welcome === welcome || client.status !== "live") await client.changed.next();
      }, held[0]);
    await arriveLate();
    assert.equal(await playerOf(page), before);
    await arriveLate();
    assert.notEqual(await playerOf(page), before);
  });
});
