import { useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import type { Event } from "../generated/protocol.ts";
import { isolated } from "../paint/text.ts";
import { useInterval, useSignal } from "./hooks.ts";

const MAX_LINES = 3;
const LINE_LIFE_MS = 4000;

function describe(event: Event, client: Client): string | undefined {
  switch (event.event) {
    case "joined":
    case "left":
      return event.player === client.welcome?.player ? undefined : `${isolated(event.name)} ${event.event}`;
    case "removed":
      // A guest may have named the body.
      return event.name && client.room?.messages ? `${isolated(event.name)} was removed` : undefined;
    default:
      return undefined;
  }
}

/** The last few things that happened in the room. */
export function EventLog({ client }: { client: Client }) {
  const [lines, setLines] = useState<{ text: string; at: number }[]>([]);
  useSignal(client.events, (event) => {
    const text = describe(event, client);
    if (text) setLines((old) => [...old, { text, at: performance.now() }].slice(-MAX_LINES));
  });
  useInterval(() => {
    if (lines.length > 0 && performance.now() - lines[0].at > LINE_LIFE_MS) setLines((old) => old.slice(1));
  }, 500);
  return (
    <div class="event-log" role="log" aria-label="What happened">
      {lines.map(({ text, at }) => (
        <p key={`${at} ${text}`} dir="auto">
          {text}
        </p>
      ))}
    </div>
  );
}
