import type { Client } from "../client/client.ts";
import { Button } from "./widgets.tsx";

/** The server's messages are written as clauses. A file's name or a key at the start stays as it is. */
export const sentence = (message: string) =>
  message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/([^.!?])$/, "$1.");

/** Says in a plain sentence why the room is not live, if it is not. */
export function ConnectionNotice({ client }: { client: Client }) {
  const { status, refusal, address } = client;
  if (refusal) {
    const isGone = refusal.code === "no_such_room";
    return (
      <div class="refusal card" role="alert">
        <img src={address.resolve("assets/icon.svg")} alt="" width="48" height="48" />
        <p>{sentence(refusal.message)}</p>
        <Button class="button primary" onClick={() => (isGone ? location.assign(address.root) : location.reload())}>
          {isGone ? "Go to the main room" : "Try again"}
        </Button>
      </div>
    );
  }
  const words = client.welcome ? "Reconnecting…" : "The server is not answering. Trying again…";
  return (
    <p class="pill warning" role="status">
      {(status === "reconnecting" || (status === "connecting" && client.welcome)) && words}
    </p>
  );
}
