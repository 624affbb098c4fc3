// Firefox and WebKit, each as one page with `goto`, `evaluate`, `useMouse` and `close`. `useMouse` takes WebDriver's
// pointer actions, and sends them as one batch, since a throw that is sent move by move is only a drop.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { findProgram, TIMEOUT_MS } from "./browser.js";
import { until } from "./suite.js";

const mouse = (actions) => [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }];

export async function launchFirefox() {
  const executablePath = findProgram("firefox-esr", "firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS });
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  return {
    goto: (url) => page.goto(url),
    evaluate: (script, argument) => page.evaluate(script, argument),
    useMouse: (actions) => page.mainFrame().browsingContext.performActions(mouse(actions)),
    close: () => browser.close(),
  };
}

async function freePort() {
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

export async function launchWebKit() {
  const port = await freePort();
  // WebKit would send even loopback requests to a proxy.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name)));
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
    env,
    detached: true,
    stdio: "ignore",
  });
  await once(driver, "spawn");
  // Its process group also holds the X server and the browser.
  const kill = () => process.kill(-driver.pid);
  process.once("exit", kill);
  driver.unref();

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  await until(() => call("GET", "status").catch(() => false));
  const { sessionId } = await call("POST", "session", { capabilities: {} });
  const post = (path, body) => call("POST", `session/${sessionId}/${path}`, body);
  return {
    goto: (url) => post("url", { url }),
    evaluate: (script, argument) =>
      post("execute/sync", { script: `return (${script})(...arguments)`, args: [argument] }),
    useMouse: (actions) => post("actions", { actions: mouse(actions) }),
    async close() {
      await call("DELETE", `session/${sessionId}`);
      process.off("exit", kill);
      kill();
    },
  };
}
