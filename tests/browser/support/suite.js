import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launchBrowser, TIMEOUT_MS, visit } from "./browser.js";
import { useFreshAssets } from "./fresh-assets.js";
import { startServer } from "./server.js";

/** Runs in the page. The viewer shuns WebGL in software, so to test that painter it must be told of a GPU. */
function claimGpu() {
  const { getParameter } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    return name === 0x9246 ? "A real GPU" : getParameter.call(this, name);
  };
}

/**
 * A group of tests with a server and a browser. A test fails if any page that it opened logged an error that it did
 * not name in `expectedErrors`. With `FRESH` set, pages get the working tree's viewer in place of the embedded one.
 */
export function suite(title, define, { webgl = false, flags = [] } = {}) {
  describe(title, () => {
    const pages = [];
    const world = {
      webgl,
      async open(url, { prepare, expectedErrors = /^$/, ...options } = {}) {
        const page = await visit(world.browser, url, {
          ...options,
          async prepare(blank) {
            pages.push(Object.assign(blank, { expectedErrors }));
            if (webgl) await blank.addInitScript(claimGpu);
            if (process.env.FRESH) await useFreshAssets(blank);
            await prepare?.(blank);
          },
        });
        return page;
      },
    };
    before(async () => {
      [world.server, world.browser] = await Promise.all([startServer(...flags), launchBrowser({ webgl })]);
    });
    afterEach(async () => {
      const errors = pages.flatMap((page) => page.errors.filter((error) => !page.expectedErrors.test(error)));
      await Promise.all(pages.splice(0).map((page) => page.context().close()));
      assert.deepEqual(errors, []);
    });
    after(() => Promise.all([world.browser?.close(), world.server?.stop()]));
    define(world);
  });
}

export function suiteWithAndWithoutWebGl(title, define, options) {
  suite(`${title}, without WebGL`, define, options);
  suite(`${title}, with WebGL`, define, { ...options, webgl: true });
}

/** Asks again and again until the answer is truthy, and returns it. */
export async function until(ask) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await setTimeout(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`never came true: ${ask}`);
}

export function assertNear(actual, expected, tolerance) {
  const gaps = [expected].flat().map((value, i) => Math.abs([actual].flat()[i] - value));
  assert.ok(Math.max(...gaps) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}
