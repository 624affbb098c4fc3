// Matches, played with keyboards and with phones as gamepads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { touchScreen } from "./support/browser.js";
import { button, sees } from "./support/observe.js";
import { drag, fingers, shown } from "./support/play.js";
import { startRelay } from "./support/relay.js";
import { assertNear, suite, until } from "./support/suite.js";

/** A small window is quick to paint. */
const SMALL = { viewport: { width: 640, height: 400 } };

const playerOf = (page) => page.evaluate(() => window.ballroom.client.welcome.player);

async function middleOf(page, name) {
  const { x, y, width, height } = await button(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Runs in the page. It notes the time and the drawn position of one's own avatar in each frame, and each key's time. */
function noteAvatar() {
  const { drawn, client } = window.ballroom;
  window.path = [];
  addEventListener("keydown", () => (window.pressedAt = performance.now()), { capture: true });
  // However late the next frame is, it is drawn before the server can hear of the key.
  const send = client.connection.send.bind(client.connection);
  client.connection.send = (request) => !!drawn.next().then(() => send(request));
  drawn.listen((frame) => {
    const me = [...frame.props.values()].find(({ type, id }) => type === "player" && id === client.welcome.player);
    const body = frame.body(me?.avatar);
    const index = client.frame.ids.indexOf(me?.avatar);
    const times = { at: performance.now(), tick: frame.tick, serverTick: client.frame.worldTick };
    if (body) window.path.push({ ...times, x: body.position[0], serverX: client.frame.x[index] });
  });
}

suite("games", (world) => {
  test("two keyboards and two phones play football to a winner, and start a rematch", async () => {
    const room = await world.server.room("football");
    const { game } = room;
    const placeOf = async (player) => (await room.state()).bodies.find((body) => body.player === player)?.position;
    const [red, blue] = [await world.open(room.url, SMALL), await world.open(room.url, SMALL)];
    const redPhone = await world.open(`${room.url}/remote`, touchScreen(360, 740));
    await sees(redPhone, /You play for .Red/);
    await until(async () => (await game()).phase === "playing");

    // The late joiner goes to the smaller team, on its side of the pitch.
    const bluePhone = await world.open(`${room.url}/remote`, touchScreen(740, 360));
    await sees(bluePhone, /You play for .Blue/);
    const [bluePlayer, latecomer] = [await playerOf(blue), await playerOf(bluePhone)];
    assertNear(await placeOf(latecomer), [26, 6], 0.01);
    assert.equal(await bluePhone.evaluate(() => window.ballroom.client.frame), undefined);

    const [touch, [x, y]] = [await fingers(bluePhone), await middleOf(bluePhone, "Thumb stick")];
    await touch("Start", [x - 40, y + 40]);
    await until(async () => (await placeOf(latecomer)).every((value, axis) => value < [25, 5][axis]));
    await touch("End");

    // Blue's keyboard leaves the goal open, and reloads against the top wall.
    await blue.keyboard.down("ArrowUp");
    await until(async () => (await placeOf(bluePlayer))[1] > 17.3);
    await blue.reload();
    await blue.locator(".team.mine").getByText("Blue").waitFor();
    assert.equal(await playerOf(blue), bluePlayer);
    assertNear(await placeOf(bluePlayer), [23, 17.35], 0.1);
    await blue.keyboard.down("KeyW");

    // Red's keyboard scores twice, and then watches while the phone takes its place.
    const score = (points) => until(async () => (await game()).teams[0].score === points);
    for (const points of [1, 2]) {
      for (const key of ["Space", "ArrowRight"]) await red.keyboard.down(key);
      await score(points);
      // The next kick-off waits until the page has let go, however slow it is.
      await room.command({ type: "pause" });
      for (const key of ["Space", "ArrowRight"]) await red.keyboard.up(key);
      await red.evaluate(() => window.ballroom.request({ type: "ping" }));
      if (points === 2) await room.command({ type: "team", team: null, player: await playerOf(red) });
      await room.command({ type: "resume" });
      await until(async () => (await game()).phase === "playing");
    }
    await button(red, "Join").waitFor();
    const [stick, action] = [await middleOf(redPhone, "Thumb stick"), await middleOf(redPhone, "Action")];
    const thumbs = await fingers(redPhone);
    await thumbs("Start", [stick[0] + 50, stick[1]], action);
    await score(3);
    await thumbs("End");
    for (const page of [red, blue, redPhone, bluePhone]) await sees(page, /Red. wins!/);

    await button(red, "Join").click();
    await red.getByRole("button", { name: /Join .Red/ }).click();
    await red.locator(".team.mine").getByText("Red").waitFor();
    await room.command({ type: "pause" });
    await button(bluePhone, "Rematch").tap();
    await until(async () => (await game()).phase === "countdown");
    const summary = (await game()).teams.map(({ score, players }) => [score, players.length]);
    assert.deepEqual(summary, [
      [0, 2],
      [0, 2],
    ]);
  });

  test("one's own avatar moves before the server has heard the key, and is never drawn in a wall", async (t) => {
    const room = await world.server.room({
      world: { size: [16, 9], gravity: [0, 0] },
      avatar: { shape: { circle: 0.5 }, position: [4, 4], drag: 5.5, steer: { ball: 42 } },
      teams: [{ name: "red", color: "red" }],
      bodies: [{ shape: { segment: { from: [0, -5], to: [0, 5] } }, position: [8, 4], fixed: true }],
    });
    const relay = await startRelay(t, world.server, { roundTripMs: 150 });
    const page = await world.open(room.url.replace(world.server.base, relay.base), SMALL);
    await room.command({ type: "match", do: "start" });
    await page.waitForFunction(() => window.ballroom.client.game?.phase === "playing");
    await page.evaluate(noteAvatar);
    await page.waitForFunction(() => window.path.length > 5);
    await page.keyboard.down("ArrowRight");
    await page.waitForFunction(
      () => window.path.at(-1).tick > window.path.find(({ serverX }) => serverX > 7.49)?.serverTick,
    );
    await page.keyboard.up("ArrowRight");
    await page.waitForFunction(() => window.path.filter(({ serverX }) => serverX > 7.49).length > 30);
    await page.waitForFunction(() => Math.abs(window.path.at(-1).x - 7.5) < 0.03);

    const { path, pressedAt } = await page.evaluate(() => ({ path: window.path, pressedAt: window.pressedAt }));
    const [first] = path.filter(({ at }) => at > pressedAt);
    t.diagnostic(
      `it was drawn a pixel on after ${Math.round(path.find(({ x }) => x > path[0].x + 1 / 40).at - pressedAt)} ms`,
    );
    assert.ok(first.x > path[0].x && first.serverX === path[0].serverX, JSON.stringify(first));
    // A stream that stalls in mid-run leaves the page nothing to go on with, and its clock is then set back.
    const isStalled = ({ tick, serverTick, serverX }) =>
      tick > serverTick && serverX > path[0].serverX && serverX < 7.49;
    const goesBack = (now, before = now) => now.x <= before.x - 0.05 && !isStalled(now) && !isStalled(before);
    assert.ok(
      path.every((now, i) => now.x < 7.53 && !goesBack(now, path[i - 1])),
      JSON.stringify(path.map(({ x }) => x)),
    );
  });

  test("a pull that starts beside the cue ball shoots it the other way, with a sound", async () => {
    const room = await world.server.room("pool");
    const page = await world.open(room.url);
    await page.evaluate(() => {
      const { start } = AudioBufferSourceNode.prototype;
      window.sounds = 0;
      AudioBufferSourceNode.prototype.start = function (...given) {
        window.sounds++;
        start.apply(this, given);
      };
    });
    await button(page, "Settings").click();
    await page.getByLabel("Sound").check();
    await page.keyboard.press("Escape");
    await page.getByLabel("Sound").waitFor({ state: "detached" });
    await shown(page);
    const { bodies: racked } = await room.state();
    await drag(page, [0.9, 0.7], [0.5, 0.7]);
    const hasMoved = ({ id, position: [x, y] }) =>
      racked.some((was) => was.id === id && Math.hypot(was.position[0] - x, was.position[1] - y) > 0.05);
    await until(async () => (await room.state()).bodies.filter(hasMoved).length > 4);
    await page.waitForFunction(() => window.sounds > 2);
  });
});
