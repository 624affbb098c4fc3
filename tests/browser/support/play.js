// What a person does in a room, in the world's coordinates, with real input events.
import { setTimeout } from "node:timers/promises";

export const toScreen = (page, point) => page.evaluate((at) => window.ballroom.toScreen(at), point);

export const drawnBodies = (page) => page.evaluate(() => window.ballroom.bodies());

export async function hover(page, point, steps = 1) {
  await page.mouse.move(...(await toScreen(page, point)), { steps });
}

/** Its two events carry one time, since on a busy machine they could be too far apart to make a tap. */
export async function tap(page, point) {
  const [x, y] = await toScreen(page, point);
  await page.mouse.move(x, y);
  const session = await page.context().newCDPSession(page);
  const click = { x, y, button: "left", clickCount: 1, timestamp: Date.now() / 1000 };
  for (const type of ["mousePressed", "mouseReleased"])
    await session.send("Input.dispatchMouseEvent", { type, ...click });
  await session.detach();
}

/** Waits until the browser has shown the page as it is now, which is when it knows what a touch would land on. */
export const shown = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

/** A phone starts on a part of the room. */
export async function showWholeRoom(page) {
  await page.getByRole("button", { name: "Show the whole room" }).tap();
  await page.getByRole("button", { name: "Fill the screen" }).waitFor();
  await shown(page);
}

/** Presses at the first point and moves through the rest, without letting go. */
export async function hold(page, from, ...path) {
  await hover(page, from);
  await page.mouse.down();
  for (const point of path) await hover(page, point, 8);
}

export async function drag(page, ...path) {
  await hold(page, ...path);
  await page.mouse.up();
}

/** Returns a function that sets which fingers are on the screen: `touch("Start", [x, y], ...)`, in client pixels. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  return (phase, ...points) =>
    session.send("Input.dispatchTouchEvent", {
      type: `touch${phase}`,
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
}

const MOUSE_EVENTS = { Start: "mousePressed", Move: "mouseMoved", End: "mouseReleased" };

/** Throws at a steady `speed` in metres a second. The events carry their own times, so a busy machine changes nothing. */
export async function flick(page, from, to, speed, { byFinger = false } = {}) {
  const session = await page.context().newCDPSession(page);
  const [start, end] = [await toScreen(page, from), await toScreen(page, to)];
  const seconds = Math.hypot(to[0] - from[0], to[1] - from[1]) / speed;
  const began = Date.now() / 1000;
  const send = async (phase, share) => {
    const timestamp = began + share * seconds;
    await setTimeout(Math.max(0, timestamp * 1000 - Date.now()));
    const [x, y] = [0, 1].map((axis) => start[axis] + (end[axis] - start[axis]) * share);
    const touch = { type: `touch${phase}`, touchPoints: phase === "End" ? [] : [{ x, y }], timestamp };
    const mouse = { type: MOUSE_EVENTS[phase], x, y, button: "left", buttons: 1, clickCount: 1, timestamp };
    if (byFinger) await session.send("Input.dispatchTouchEvent", touch);
    else await session.send("Input.dispatchMouseEvent", mouse);
  };
  await send("Start", 0);
  for (let step = 1; step <= 10; step++) await send("Move", step / 10);
  await send("End", 1);
}
