// The package for Node, built and installed as docs/embed.md says, against a real server.
import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import { examples } from "./support/docs.js";
import { ball, space } from "./support/scenes.js";
import { REPOSITORY, startServer } from "./support/server.js";

describe("the client in Node", { timeout: 600_000 }, () => {
  let project, server, Client;
  // npm hands its own settings, its prefix among them, to the scripts that it runs.
  const env = { ...process.env, npm_config_prefix: undefined, npm_config_local_prefix: undefined };
  const quick = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
  const run = (command) => promisify(exec)(command, { cwd: project, env: { ...env, ...quick } });

  before(async () => {
    [project, server] = await Promise.all([mkdtemp(join(tmpdir(), "ballroom-")), startServer()]);
    await writeFile(join(project, "package.json"), '{ "type": "module" }');
    // The first line installs the compiler, as these tests' own set-up has done.
    const [, ...commands] = examples("sh")[0].trim().split("\n");
    for (const command of commands) await run(command.replace("../ballroom/", REPOSITORY));
    ({ Client } = await import(createRequire(join(project, "bot.js")).resolve("ballroom-client")));
  });
  after(() => Promise.all([server.stop(), rm(project, { recursive: true })]));

  it("runs the manual's example, which then ends by itself", async () => {
    const room = await server.room(space([], { gravity: [0, -9.81] }));
    await writeFile(join(project, "bot.js"), examples("js", room.url)[0]);
    const { stdout } = await run("node bot.js");
    const [{ id }] = (await room.state()).bodies;
    assert.equal(stdout, `Ball ${id} is on its way down\n`);
  });

  it("has types that pass the example and catch a wrong command", async () => {
    const source = examples("js")[0];
    await writeFile(join(project, "right.ts"), source);
    await writeFile(join(project, "wrong.ts"), source.replace("circle:", "cirlce:"));
    const tsc = join(REPOSITORY, "web-client/node_modules/.bin/tsc");
    const { stdout } = await run(`${tsc} --strict --noEmit --module nodenext right.ts wrong.ts`).catch(
      (error) => error,
    );
    assert.match(stdout, /^wrong\.ts.*cirlce.*\n$/);
  });

  it("hears events, and is the host with a key", async (test) => {
    const room = await server.room(space([ball([4, 4])]));
    const host = await Client.connect(room.url, { hostKey: room.key, stream: "none" });
    test.after(() => host.close());
    const burst = new Promise((resolve) => host.events.listen((event) => event.event === "burst" && resolve(event)));
    await host.request({ type: "clear" });
    await host.request({ type: "firework", at: [16, 5] });
    assert.deepEqual((await burst).at, [16, 5]);
    assert.deepEqual((await room.state()).bodies, []);
  });

  it("names the cause of each failure", async (test) => {
    const guest = await Client.connect(server.base);
    test.after(() => guest.close());
    await assert.rejects(guest.request({ type: "pause" }), { name: "Refusal", code: "forbidden" });
    await assert.rejects(Client.connect(`${server.base}/r/nowhere`), { code: "no_such_room" });
    await assert.rejects(Client.connect("localhost:8080"), /not a room's link/);
    const stopped = await startServer();
    await stopped.stop();
    await assert.rejects(Client.connect(stopped.base), { code: "offline", message: /127\.0\.0\.1/ });
  });
});
