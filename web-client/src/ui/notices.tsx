import type { Client } from "../client/client.ts";
import { sceneOf } from "../motion/interpolated-frame.ts";
import { useSignal, useTemporary } from "./hooks.ts";
import { Button } from "./widgets.tsx";

/** The server's messages are written as clauses. A file's name or a key at the start stays as it is. */
export const sentence = (message: string) =>
  message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/([^.!?])$/, "$1.");

/** A line would otherwise break after a flag's hyphens. */
const withFlagsWhole = (text: string) =>
  text.split(/(--[a-z-]+)/).map((part, i) => (i % 2 ? <code key={part}>{part}</code> : part));

/** A button offered with a refusal. */
type Remedy = [label: string, take: () => void];

const pageRemedy = ({ refusal, address }: Client): Remedy =>
  refusal?.code === "no_such_room"
    ? ["Go to the main room", () => location.assign(address.root)]
    : ["Try again", () => location.reload()];

/** Says in a plain sentence why the room is not live, if it is not. */
export function ConnectionNotice({ client, remedy = pageRemedy(client) }: { client: Client; remedy?: Remedy }) {
  const { status, refusal, address } = client;
  if (refusal) {
    return (
      <div class="refusal card" role="alert">
        <img src={address.resolve("assets/icon.svg")} alt="" width="48" height="48" />
        <p>{withFlagsWhole(sentence(refusal.message))}</p>
        <Button class="button primary" onClick={remedy[1]}>
          {remedy[0]}
        </Button>
      </div>
    );
  }
  const words = client.welcome ? "Reconnecting…" : `${address.root.host} is not answering. Trying again…`;
  return (
    <p class="pill warning delayed" role="status">
      {(status === "reconnecting" || (status === "connecting" && client.welcome)) && words}
    </p>
  );
}

export function SpeedNotice({ client }: { client: Client }) {
  const { paused, speed = 1 } = client.room ?? {};
  return (
    <p class="pill" role="status">
      {paused ? "Paused" : speed < 1 && "Slow motion"}
    </p>
  );
}

/** Says that the room has a future to go back to, and what would discard it. */
export function RewoundNotice({ client: { room, heartbeat } }: { client: Client }) {
  const words = room?.host
    ? "Rewound. Editing or playing on discards what came after."
    : "The host has rewound the room";
  return (
    <p class="pill note" role="status">
      {room?.paused && (heartbeat?.rewound ?? 0) > 0 && words}
    </p>
  );
}

/** Says when the server is not simulating the room in full. */
export function LoadNotice({ client }: { client: Client }) {
  const isOverloaded = client.frame && sceneOf(client.frame.props)?.overloaded;
  return (
    <p class="pill note" role="status">
      {client.heartbeat?.slowed
        ? "The server is busy, so this room runs slowly"
        : isOverloaded && "This room is too crowded to be exact"}
    </p>
  );
}

const ANNOUNCEMENT_MS = 6000;

/** What the scene has just said, such as that a game is over. */
export function Announcement({ client }: { client: Client }) {
  const [said, show] = useTemporary<string>(ANNOUNCEMENT_MS);
  useSignal(client.events, (event) => event.event === "said" && show(event.text));
  return (
    <p class="pill announcement" role="status" dir="auto">
      {said}
    </p>
  );
}

export function ProblemNotice({ problem }: { problem?: { message: string } }) {
  return (
    <p class="pill warning" role="alert">
      {problem && sentence(problem.message)}
    </p>
  );
}
