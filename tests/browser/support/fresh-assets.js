import { basename } from "node:path";
import { bundle } from "../../../web-client/bundle.js";

let assets;

/** Gives a page the viewer as it is in the working tree, so that a change to it needs no rebuild of the server. */
export function useFreshAssets(page) {
  assets ??= bundle();
  const types = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", webp: "image/webp" };
  return page.route("**/assets/*", (route) => {
    const name = basename(route.request().url());
    return route.fulfill({
      body: assets.get(name),
      headers: { "access-control-allow-origin": "*" },
      contentType: types[name.split(".").pop()],
    });
  });
}
