// What a page shows and sends.
import jsQR from "jsqr";
import { PNG } from "pngjs";

/** The props of one type in the frame last drawn. */
export const drawnProps = (page, type) =>
  page.evaluate(
    (wanted) => [...window.ballroom.drawnFrame.props.values()].filter((prop) => prop.type === wanted),
    type,
  );

/** The red, green and blue on the canvas at a point in the world. */
export const colorAt = (page, point) =>
  page.evaluate((at) => {
    const { canvas, toScreen } = window.ballroom;
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = toScreen.call(window.ballroom, at);
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, Math.round((left - x) * devicePixelRatio), Math.round((top - y) * devicePixelRatio));
    return [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3);
  }, point);

/** How many of the canvas's pixels are strongly green, which no backdrop is. */
export const greenPixels = (page) =>
  page.evaluate(() => {
    const { width, height } = window.ballroom.canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(window.ballroom.canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (data[at + 1] > 60 + Math.max(data[at], data[at + 2])) count++;
    return count;
  });

/** Starts to note the commands that a page sends. Returns a function that lists those of one type, each with its `seq`. */
export async function noteCommands(page) {
  await page.evaluate(() => {
    const { client } = window.ballroom;
    const send = client.send.bind(client);
    window.sent = [];
    client.send = (command) => {
      const seq = send(command);
      window.sent.push({ ...command, seq });
      return seq;
    };
  });
  return (type) => page.evaluate((wanted) => window.sent.filter((command) => command.type === wanted), type);
}

/** Reads the QR code on the screen, as a phone's camera would. */
export async function scanQrCode(page) {
  const { data, width, height } = PNG.sync.read(await page.getByRole("img", { name: "QR code" }).screenshot());
  return jsQR(new Uint8ClampedArray(data), width, height)?.data;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const sees = (page, text) => page.getByText(text).first().waitFor();

/** Starts to note the text that the room's canvas draws. Returns a function that lists where some words were drawn. */
export async function noteText(page) {
  await page.evaluate(() => {
    const context = window.ballroom.canvas.getContext("2d");
    const fillText = context.fillText.bind(context);
    window.written = [];
    context.fillText = (text, x, y) => {
      fillText(text, x, y);
      const ink = context.measureText(text);
      const at = context.getTransform().transformPoint({ x, y });
      const [left, right] = [at.x - ink.actualBoundingBoxLeft, at.x + ink.actualBoundingBoxRight];
      const [top, bottom] = [at.y - ink.actualBoundingBoxAscent, at.y + ink.actualBoundingBoxDescent];
      window.written.push({ text, size: Number(context.font.match(/([\d.]+)px/)[1]), left, right, top, bottom });
    };
  });
  return (words) => page.evaluate((wanted) => window.written.filter(({ text }) => text.includes(wanted)), words);
}
