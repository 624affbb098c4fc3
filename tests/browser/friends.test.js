import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { it } from "node:test";
import { PNG } from "pngjs";
import { PHONE } from "./support/browser.js";
import { button, drawnProps, scanQrCode, sees } from "./support/observe.js";
import { drag, drawnBodies, fingers, hold, shown, showWholeRoom, tap, toScreen } from "./support/play.js";
import { ball, space } from "./support/scenes.js";
import { assertNear, suiteWithAndWithoutWebGl, until } from "./support/suite.js";

const PUBLIC_URL = "http://192.168.1.20:8080";

async function dropFile(page, name, type, bytes) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name, file));
      return transfer;
    },
    { name, type, bytes: [...Buffer.from(bytes)] },
  );
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

suiteWithAndWithoutWebGl(
  "friends in a room",
  (world) => {
    it("pick names, which show as typed, and see who holds what", async () => {
      const room = await world.server.room(space([ball([8, 9])]));
      const [laptop, phone] = await Promise.all([world.open(room.url), world.open(room.url, PHONE)]);
      for (const page of [laptop, phone]) await page.getByRole("button", { name: "People" }).click();
      for (const name of ["<b>Ann</b> &amp;", "👩‍👩‍👧 🎈", "שלום, عالم!"]) {
        await laptop.getByLabel("Your name").fill(name);
        await laptop.keyboard.press("Enter");
        await phone.locator("bdi").getByText(name, { exact: true }).waitFor();
      }
      await hold(laptop, [8, 9], [9, 9]);
      await sees(phone, "holding a ball");
    });

    it("share a link and a code that never hold the host's key", async () => {
      const room = await world.server.room(space([]));
      const addresses = [];
      const prepare = (page) => {
        page.on("request", (request) => addresses.push(request.url().split("#")[0]));
        page.on("websocket", (socket) => addresses.push(socket.url()));
      };
      const host = await world.open(room.hostUrl, { prepare });
      assert.equal(host.url(), room.url);
      await button(host, "Share").click();
      assert.equal(await scanQrCode(host), `${PUBLIC_URL}/r/${room.id}`);
      assert.equal(await host.getByLabel("Link", { exact: true }).inputValue(), `${PUBLIC_URL}/r/${room.id}`);
      await host.waitForFunction(() => window.ballroom.client.room.host);
      await host.reload();
      await button(host, "Settings").click();
      await host.getByLabel("Gravity").waitFor();
      assert.ok(![await host.content(), ...addresses].some((text) => text.includes(room.key)));
    });

    it("the host gets a link for a second device, on request", async () => {
      const room = await world.server.room(space([]));
      const host = await world.open(room.hostUrl);
      await button(host, "Share").click();
      await button(host, "Show the host link").click();
      const link = await host.getByLabel("Host link").inputValue();
      assert.equal(await scanQrCode(host), link);
      const phone = await world.open(link.replace(PUBLIC_URL, world.server.base), PHONE);
      await phone.waitForFunction(() => window.ballroom.client.room.host);
    });

    it("build with every tool, and undo their own edits", async () => {
      const room = await world.server.room(space([]));
      const page = await world.open(room.url);
      const shapes = async () => ((await room.scene()).bodies ?? []).map(({ shape }) => Object.keys(shape)[0]).join();
      const joints = async () => (await drawnProps(page, "joint")).map(({ kind }) => kind).join();
      await button(page, "Add").click();
      await button(page, "Green").click();
      await page.getByLabel("Size").fill("0.1");
      await tap(page, [6, 12]);
      await button(page, "Box").click();
      await tap(page, [14, 12]);
      await button(page, "Draw a shape").click();
      await drag(page, [20, 9], [26, 9], [23, 11], [26, 14], [20, 14], [20.5, 8.5]);
      await until(async () => (await shapes()) === "circle,box,polygon");
      const [first] = (await room.scene()).bodies;
      assert.equal(first.color, "#5fe0a8");
      assertNear(first.shape.circle, 1.6, 0.001);

      await button(page, "Pin and rope").click();
      await shown(page);
      await drag(page, [6, 12], [14, 12]);
      await tap(page, [21, 12]);
      await until(async () => (await joints()) === "rope,hinge");
      await button(page, "Cut").click();
      await drag(page, [10, 15], [10, 8]);
      await until(async () => (await joints()) === "hinge");
      await button(page, "Erase").click();
      await tap(page, [6, 12]);
      await until(async () => (await shapes()) === "box,polygon");
      await button(page, "Undo").click();
      await until(async () => (await shapes()).includes("circle"));
      await button(page, "Firework").click();
      await page.getByLabel("Shell").selectOption("heart");
      await tap(page, [16, 6]);
      await until(async () => (await drawnProps(page, "firework"))[0]?.shell === "heart");
    });

    it("hold a ball with each finger, and pinch the sky to zoom", async () => {
      const room = await world.server.room(space([ball([8, 4]), ball([24, 4])]));
      const phone = await world.open(room.url, PHONE);
      await showWholeRoom(phone);
      const touch = await fingers(phone);
      const onScreen = (...points) => Promise.all(points.map((point) => toScreen(phone, point)));
      await touch("Start", ...(await onScreen([8, 4], [24, 4])));
      await touch("Move", ...(await onScreen([8, 8], [24, 8])));
      await until(async () => (await room.state()).bodies.every(({ position }) => position[1] > 7.5));
      await touch("Cancel");
      await until(async () => (await drawnProps(phone, "hand")).every(({ holding }) => !holding));

      const [left, right] = await onScreen([14, 14], [18, 14]);
      await touch("Start", left, right);
      await touch("Move", ...(await onScreen([12, 14], [20, 14])));
      await touch("End");
      await until(async () => (await toScreen(phone, [14, 14]))[0] !== left[0]);
      const zoomed = await onScreen([14, 14], [18, 14]);
      assertNear(zoomed[1][0] - zoomed[0][0], 2 * (right[0] - left[0]), 2);
      await showWholeRoom(phone);
      assertNear(await toScreen(phone, [14, 14]), left, 0.5);
      assert.deepEqual(await drawnProps(phone, "firework"), []);
    });

    it("the host sets the laws, and saves, drops in, resets and changes the scene", async () => {
      const room = await world.server.room(space([ball([8, 9])]));
      const host = await world.open(room.hostUrl, { expectedErrors: /status of 400/ });
      await button(host, "Settings").click();
      await host.getByLabel("Gravity").fill("5");
      await host.getByLabel("Wind").fill("3");
      await until(
        async () =>
          String(await drawnProps(host, "stage").then(([{ gravity, wind }]) => [gravity, wind])) === "0,-5,3,0",
      );
      const [saved] = await Promise.all([host.waitForEvent("download"), button(host, "Save to a file").click()]);
      assert.deepEqual(JSON.parse(await readFile(await saved.path())).world.gravity, [0, -5]);
      await button(host, "Reset").click();
      await until(async () => String((await drawnBodies(host))[0].position) === "8,9");

      await dropFile(host, "typo.toml", "", "[world]\nsize = [8, 8]\ngravty = [0, 0]\n");
      await sees(host, /typo\.toml.*gravty/s);
      await dropFile(host, "empty.toml", "", "[world]\nsize = [8, 8]\n");
      await until(async () => (await drawnBodies(host)).length === 0);
      const picture = Object.assign(new PNG({ width: 2, height: 2 }), {
        data: Buffer.from("000000ffffffffffffffffff000000ff", "hex"),
      });
      await dropFile(host, "walls.png", "image/png", PNG.sync.write(picture));
      assert.deepEqual((await until(async () => (await room.scene()).bodies?.[0])).shape.bitmap.rows, ["#.", ".#"]);

      await button(host, "Change scene").click();
      await host.getByRole("dialog").getByRole("button", { name: /^Gas/ }).click();
      await host.getByRole("heading", { name: "Gas" }).waitFor();
      assert.equal(host.url(), room.url);
    });

    it("the host decides what guests may do, locks the room and removes a guest", async () => {
      const room = await world.server.room(space([]));
      const [host, guest] = await Promise.all([world.open(room.hostUrl), world.open(room.url, PHONE)]);
      await button(host, "Settings").click();
      await button(host, "Play").click();
      await button(guest, "Add").waitFor({ state: "detached" });
      await button(guest, "Hand").waitFor();
      await button(host, "Watch").click();
      await sees(guest, "The host has set guests to watch.");
      await host.getByLabel("Lock the room").click();
      await guest.waitForFunction(() => window.ballroom.client.room.locked);
      await sees(await world.open(room.url, { joined: false }), "The host has locked this room.");
      await host.getByRole("button", { name: "People" }).click();
      await button(host, "Remove").click();
      await sees(guest, "The host has removed you from this room.");
    });
  },
  { flags: ["--public-url", PUBLIC_URL] },
);
