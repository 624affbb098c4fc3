import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** A name for this machine that, like an address on a LAN, is not a secure context. */
export const INSECURE_HOST = "party.test";

/** How long a test waits for anything. Only a failure takes this long, so it is far more than a busy machine needs. */
export const TIMEOUT_MS = 90_000;

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

/** A touch screen of any size. Its pixel ratio is 1, which is quick to paint. */
export const touchScreen = (width, height) => ({ ...PHONE, viewport: { width, height }, deviceScaleFactor: 1 });

/** Returns the path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find(existsSync);
}

const findChromium = () => process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");

/** Starts Chromium with no GPU. With `webgl`, it has WebGL in software; without, none at all. */
export function launchBrowser({ webgl = false } = {}) {
  const graphics = webgl ? ["--enable-unsafe-swiftshader"] : ["--disable-3d-apis"];
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, ...graphics],
  });
}

/** Opens a page as a new visitor, and waits until it is in the room. Its errors collect in `page.errors`. */
export async function visit(browser, url, { prepare, joined = true, ...device } = {}) {
  const context = await browser.newContext({ ...DESKTOP, ...device });
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  await prepare?.(page);
  await page.goto(url);
  if (joined) await page.locator("[data-ready=true]").first().waitFor({ state: "attached" });
  return page;
}
