// What a person does in a room, in the world's coordinates, with real input events.

export const toScreen = (page, point) => page.evaluate((at) => window.ballroom.toScreen(at), point);

export const drawnBodies = (page) => page.evaluate(() => window.ballroom.bodies());

export async function hover(page, point, steps = 1) {
  await page.mouse.move(...(await toScreen(page, point)), { steps });
}

export async function tap(page, point) {
  await page.mouse.click(...(await toScreen(page, point)));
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
