import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const BINARY = resolve(REPOSITORY, process.env.BALLROOM ?? "target/debug/ballroom");

/** Starts the real binary on a free port. */
export async function startServer(...flags) {
  const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const child = spawn(BINARY, ["serve", ...listen, ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
    env: { BALLROOM_LOG_LEVEL: "warn", ...process.env },
  });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const base = String(line).match(/http:\/\/[^\s/]+/)?.[0];
  if (!base) throw new Error(`${BINARY} did not start`);

  async function api(path, body, key) {
    const response = await fetch(`${base}/api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  return {
    base,
    api,
    /** Sends the process a signal, such as SIGSTOP. */
    signal: (name) => child.kill(name),
    /** Makes a room from a built-in scene's name or a scene object. */
    async room(scene) {
      const { id, host_key: key } = await api("rooms", { scene });
      const url = `${base}/r/${id}`;
      return {
        id,
        key,
        url,
        hostUrl: `${url}#key=${key}`,
        command: (command) => api(`rooms/${id}/commands`, command, key),
        delete: () =>
          fetch(`${base}/api/rooms/${id}`, { method: "DELETE", headers: { authorization: `Bearer ${key}` } }),
        state: () => api(`rooms/${id}/state`),
        game: () => api(`rooms/${id}/game`, undefined, key),
        scene: () => api(`rooms/${id}/scene`),
      };
    },
    async stop() {
      process.off("exit", kill);
      child.kill();
      child.kill("SIGCONT");
      await exited;
    },
  };
}
