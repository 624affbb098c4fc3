import type { Client } from "./client.ts";

/** A glance at another tab keeps the socket, so that others do not see this player leave. */
const GRACE_MS = 2000;

/** Makes a client cost nothing while its tab is hidden, until `signal` aborts. */
export function sleepWhileHidden(client: Client, page: Document, signal?: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const follow = () => {
    clearTimeout(timer);
    if (page.hidden) timer = setTimeout(() => client.status === "refused" || client.sleep(), GRACE_MS);
    else if (client.status === "asleep") client.wake();
  };
  page.addEventListener("visibilitychange", follow, { signal });
  signal?.addEventListener("abort", () => clearTimeout(timer));
  follow();
}
