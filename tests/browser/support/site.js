import { once } from "node:events";
import { createServer } from "node:http";

/** Someone else's web site, under two names. `site.page(html)` publishes a page and gives its address. */
export async function startSite() {
  const pages = [];
  const listener = createServer((request, response) => {
    const { html = "", headers } = pages[request.url.slice(1)] ?? {};
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", ...headers });
    response.end(
      `<!doctype html><html lang="en"><title>A blog</title><meta name="viewport" content="width=device-width">${html}`,
    );
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  const [origin, otherOrigin] = ["localhost", "127.0.0.1"].map((host) => `http://${host}:${listener.address().port}`);
  const page = (html, { at = origin, headers } = {}) => `${at}/${pages.push({ html, headers }) - 1}`;
  return { origin, otherOrigin, page };
}
