// The page at /r/ROOM/copy, which takes its visitor to their own copy of that room.
import { type ComponentChildren, render } from "preact";
import { RoomAddress } from "../client/address.ts";
import { callApi } from "../client/http.ts";
import type { Refusal } from "../client/refusal.ts";
import { hostKeyOf, isFramed, personOf, stored } from "../ui/identity.ts";
import { createRoom } from "../ui/new-room.ts";
import { sentence } from "../ui/notices.tsx";
import { Button } from "../ui/widgets.tsx";

/** A whole class opens the link in the same second, so a refusal for being too fast is tried again. */
const TRIES = 8;
const MAX_RETRY_SECONDS = 5;

const original = new RoomAddress(location.href);
const earlierCopy = stored("localStorage", `copy ${original.page}`);

const show = (words: string, next?: ComponentChildren) =>
  render(
    <main class="refusal card">
      <img src={original.resolve("assets/icon.svg")} alt="" width="48" height="48" />
      <p role="status">{words}</p>
      {next}
    </main>,
    document.body,
  );

/** Only a room that is known to be gone is replaced, so that an outage never costs anyone their work. */
const isGone = (room: RoomAddress) =>
  callApi(room.api("commands"), { method: "POST", body: JSON.stringify({ type: "ping" }) }).then(
    () => false,
    ({ code }: Refusal) => code === "no_such_room",
  );

async function findOrMakeCopy(tries = TRIES): Promise<string> {
  const earlier = earlierCopy.get();
  if (earlier && !(await isGone(new RoomAddress(earlier)))) return earlier;
  try {
    const secret = hostKeyOf(original).get() || personOf(original).get();
    const { room, link } = await createRoom(original, { copy: original.id }, secret);
    earlierCopy.set(room.page);
    return link;
  } catch (error) {
    const seconds = (error as Refusal).retry_after;
    if (!seconds || seconds > MAX_RETRY_SECONDS || tries === 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds * (1 + Math.random())));
    return findOrMakeCopy(tries - 1);
  }
}

function start(): void {
  // A browser may load a link out of sight, in case it is wanted.
  if (document.hidden) document.addEventListener("visibilitychange", start, { once: true });
  else
    findOrMakeCopy().then(
      (link) => location.replace(link),
      ({ message }) =>
        show(
          sentence(message),
          <Button class="button primary" onClick={() => location.reload()}>
            Try again
          </Button>,
        ),
    );
}

if (isFramed) {
  // A frame keeps no host key, so a copy that was made in one would be lost to its owner.
  show(
    "Your own copy of this room opens in a new tab.",
    <a class="button primary" href={location.href} target="_blank" rel="noopener">
      Open my copy
    </a>,
  );
} else {
  show("Opening your own copy of this room…");
  start();
}
