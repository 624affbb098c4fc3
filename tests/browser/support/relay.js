import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * A link to a server on loopback that can be slow, can silently drop everything (`relay.isDown`), and can put the
 * server under a path prefix as a reverse proxy does. A request outside the prefix gets nothing.
 */
export async function startRelay(test, server, { roundTripMs = 0, prefix = "" } = {}) {
  const sockets = new Set();
  const relay = { isDown: false };
  const listener = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port: new URL(server.base).port, noDelay: true });
    const unprefix = (chunk) => {
      const text = chunk.toString("latin1");
      const [, method, path] = text.match(/^(GET|POST|PUT) (\S+)/) ?? [];
      if (path && !path.startsWith(`${prefix}/`)) near.destroy();
      return Buffer.from(path ? text.replace(`${method} ${prefix}`, `${method} `) : text, "latin1");
    };
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const pass = (action) => relay.isDown || setTimeout(action, roundTripMs / 2);
      sockets.add(from);
      from.on("data", (chunk) => pass(() => to.write(from === near ? unprefix(chunk) : chunk)));
      from.on("close", () => pass(() => to.end()));
      from.on("error", () => from.destroy());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  return Object.assign(relay, { base: `http://127.0.0.1:${listener.address().port}${prefix}` });
}
