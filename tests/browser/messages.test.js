// Words in the sky: from the controller's fields to the pixels on the big screen.
import assert from "node:assert/strict";
import { it } from "node:test";
import { touchScreen } from "./support/browser.js";
import { drawnProps, noteText, sees } from "./support/observe.js";
import { shown, toScreen } from "./support/play.js";
import { space } from "./support/scenes.js";
import { suite, until } from "./support/suite.js";

const NIGHT = space([], { theme: "night" });

/** Runs in the page: paints the room's rocket some ticks after its burst, and returns the pixels that it lights. */
function litPixels({ ticks, ...changes }) {
  const { renderer, drawnFrame: frame, trails, canvas } = window.ballroom;
  const [id, rocket] = [...frame.props].find(([, { type }]) => type === "firework");
  const paint = (more) => {
    const props = new Map(frame.props).set(id, { ...rocket, ...changes, ...more });
    renderer.paint(Object.assign(Object.create(frame), { props, tick: rocket.burst_tick + ticks }), trails);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    return copy.getImageData(0, 0, canvas.width, canvas.height).data;
  };
  const [sky, lit, pixels] = [paint({ launch_tick: Infinity, burst_tick: Infinity }), paint(), []];
  for (let at = 0; at < lit.length; at += 4) {
    const rgb = [0, 1, 2].map((channel) => lit[at + channel] - sky[at + channel]);
    if (Math.max(...rgb) > 80) pixels.push({ x: (at / 4) % canvas.width, y: Math.floor(at / 4 / canvas.width), rgb });
  }
  return pixels;
}

const extent = (pixels, axis) => {
  const values = pixels.map((pixel) => pixel[axis]).sort((a, b) => a - b);
  return [values[0], values.at(-1)];
};

suite(
  "a message",
  (world) => {
    async function bigScreen() {
      const room = await world.server.room(NIGHT);
      const page = await world.open(`${room.url}?display`, { viewport: { width: 640, height: 360 } });
      await room.command({ type: "pause" });
      await room.command({ type: "firework", at: [16, 10], shell: "text", text: "Hello", color: "#00ff00" });
      await room.command({ type: "step" });
      await until(async () => (await drawnProps(page, "firework")).length === 1);
      await shown(page);
      return page;
    }

    it("keeps the colours of emoji, and wraps a long line", async () => {
      const page = await bigScreen();
      const flag = await page.evaluate(litPixels, { text: "🇫🇷", ticks: 90 });
      const [blue, red] = [2, 0].map((channel) =>
        flag.filter(({ rgb }) => rgb[channel] > 2 * rgb[1] && rgb[channel] > 2 * rgb[2 - channel]),
      );
      assert.ok(blue.length > flag.length / 5 && red.length > flag.length / 5);
      assert.ok(extent(blue, "x")[1] < extent(red, "x")[0]);

      const height = async (text) =>
        extent(await page.evaluate(litPixels, { text, ticks: 90 }), "y").reduce((top, bottom) => bottom - top);
      const words = "祝你生日快乐身体健康万事如意龙马精神阖家欢乐啊";
      assert.ok((await height(words)) > 1.2 * (await height(words.slice(0, 2))));
    });

    it("and its sender's name are whole in each corner, and clear of the QR code", async () => {
      const page = await bigScreen();
      const written = await noteText(page);
      const card = await page.getByRole("figure").boundingBox();
      const isHidden = ({ x, y }) => x < 2 || x > 637 || y < 2 || y > 357 || (x > card.x && y > card.y);
      for (const at of [
        [0.5, 17.8],
        [31.5, 17.8],
        [0.5, 0.5],
        [31.5, 1],
      ]) {
        const pixels = await page.evaluate(litPixels, { text: "Happy birthday, Anna!", at, ticks: 90 });
        assert.ok(pixels.length > 500);
        assert.equal(pixels.filter(isHidden).length, 0, String(at));
        await page.evaluate(litPixels, { by: "Bartholomew", at, ticks: 1 });
        const { left, top, right, bottom } = (await written("Bartholomew")).at(-1);
        assert.ok(!isHidden({ x: left, y: top }) && !isHidden({ x: right, y: bottom }), String(at));
      }
    });

    it("is launched by Enter, under a name that was typed with none; and the controller tells of a pause", async () => {
      const room = await world.server.room(NIGHT);
      const screen = await world.open(`${room.url}?display`, { viewport: { width: 320, height: 180 } });
      const phone = await world.open(`${room.url}/remote`, touchScreen(390, 844));
      const rocket = (isWanted) => until(async () => (await drawnProps(screen, "firework")).find(isWanted));
      await phone.getByLabel("Your name").fill("Noor");
      await phone.touchscreen.tap(...(await toScreen(phone, [8, 12])));
      assert.equal((await rocket(Boolean)).by, "Noor");

      await phone.getByRole("textbox", { name: "Message" }).fill("Hello");
      await sees(phone, "Tap or flick");
      await phone.keyboard.press("Enter");
      await rocket(({ text }) => text === "Hello");

      await room.command({ type: "pause" });
      await sees(phone, "Paused");
      await sees(phone, "Rockets wait until the host plays on");
    });

    it("from the scene, such as the end of a game, shows on the big screen too", async () => {
      const room = await world.server.room({
        ...NIGHT,
        triggers: [{ when: { every: 0.5 }, do: [{ say: "Game over" }] }],
      });
      const screen = await world.open(`${room.url}?display`, { viewport: { width: 640, height: 360 } });
      await screen.getByRole("status").getByText("Game over").waitFor();
    });
  },
  { flags: ["--public-url", "http://192.168.1.20:8080"] },
);
