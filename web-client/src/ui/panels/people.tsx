import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { MAX_NAME_LENGTH } from "../../generated/constants.ts";
import type { PlayerId, PlayerProp, Shape, Visitor } from "../../generated/protocol.ts";
import { playersOf, propsOf } from "../../motion/interpolated-frame.ts";
import { placeOf } from "../../snapshot/model.ts";
import { readRoom } from "../files.ts";
import { useInterval } from "../hooks.ts";
import { rename } from "../identity.ts";
import { Button, Section, TextField } from "../widgets.tsx";

const MAX_INITIALS = 4;
const MAX_ABSENT_ROWS = 100;
const REFRESH_MS = 2000;
/** For someone who is not in the world, and so has no colour. */
const GREY = "#8d93bf";

type Row = Pick<PlayerProp, "id" | "name" | "color">;

const playersIn = ({ frame }: Client) =>
  frame ? [...playersOf(frame.props).values()].filter(({ away }) => !away) : [];
const headcount = (client: Client) => Math.max(playersIn(client).length, client.heartbeat?.viewers ?? 1);

function Initial({ player }: { player: Row }) {
  const [initial] = player.name.match(/\P{M}\p{M}*/u) ?? [];
  return <span class="face" style={{ background: player.color }} data-initial={initial} aria-hidden="true" />;
}

export function PeopleButton({ client, pressed, onClick }: { client: Client; pressed: boolean; onClick(): void }) {
  const count = headcount(client);
  return (
    <button
      type="button"
      class="people icon-button"
      aria-label={`People: ${count} here`}
      title="People"
      aria-pressed={pressed}
      onClick={onClick}
    >
      {playersIn(client)
        .slice(0, MAX_INITIALS)
        .map((player) => (
          <Initial key={player.id} player={player} />
        ))}
      <span>{count}</span>
    </button>
  );
}

const nounFor = (shape?: Shape) =>
  !shape ? "something" : "circle" in shape ? "a ball" : "box" in shape ? "a box" : "a shape";

function heldBy({ frame }: Client, id: PlayerId): string {
  if (!frame) return "";
  const held = propsOf(frame.props, "hand").flatMap(([, { player, holding }]) =>
    player === id && holding ? [nounFor(frame.looks[placeOf(frame.ids, holding.body ?? -1)]?.shape)] : [],
  );
  return held.length > 0 ? `holding ${held.join(" and ")}` : "";
}

/** The host's list, which also has those who give no name, are away, or have been removed. */
function useVisitors(client: Client): [Visitor[], () => void] {
  const [visitors, setVisitors] = useState<Visitor[]>([]);
  const refresh = () => {
    if (!client.room?.host || client.status !== "live") return;
    // If it fails, the next one soon follows.
    readRoom(client, "people")
      .then((response) => response.json())
      .then(setVisitors, () => {});
  };
  useInterval(refresh, REFRESH_MS);
  return [visitors, refresh];
}

/** One's own name, and who else is here. */
export function People({ client }: { client: Client }) {
  const players = playersIn(client);
  const [visitors, refresh] = useVisitors(client);
  const removed = visitors.filter(({ presence }) => presence === "removed");
  const listed = new Map(visitors.filter((visitor) => !removed.includes(visitor)).map((each) => [each.player, each]));
  const inWorld = new Set(players.map(({ id }) => id));
  const isHere = (id: PlayerId) => inWorld.has(id) || listed.get(id)?.presence === "here";
  const me = client.welcome?.player;
  // Those who leave keep their rows while the list is open, so that no other Remove button moves under the pointer.
  const rows = useRef(new Map<PlayerId, Row>()).current;
  if (rows.size > players.length + listed.size + MAX_ABSENT_ROWS) rows.clear();
  for (const player of players) rows.set(player.id, player);
  for (const [id, { name }] of listed) if (!rows.has(id)) rows.set(id, { id, name, color: GREY });
  const unlisted = headcount(client) - [...rows.keys()].filter(isHere).length;
  const note = (id: PlayerId) =>
    id === me ? "you" : !isHere(id) ? "has left" : heldBy(client, id) || (listed.get(id)?.host && "host");
  const mayRemove = (id: PlayerId) =>
    client.room?.host && id !== me && (inWorld.has(id) || listed.has(id)) && !listed.get(id)?.host;
  const order = (type: "kick" | "readmit", player: PlayerId) => {
    client.send({ type, player });
    // Commands are answered in order.
    client.request({ type: "ping" }).then(refresh, () => {});
  };
  return (
    <>
      <TextField
        label="Your name"
        maxLength={MAX_NAME_LENGTH}
        value={client.options.name ?? ""}
        onChange={(name) => rename(client, name)}
      />
      {client.room?.messages === false && <p class="note">The host has turned guests' names off.</p>}
      <ul class="roster">
        {[...rows.values()].map((row) => (
          <li key={row.id}>
            <Initial player={row} />
            <span>
              <bdi>{row.name}</bdi> <small>{note(row.id)}</small>
            </span>
            {mayRemove(row.id) && <Button onClick={() => order("kick", row.id)}>Remove</Button>}
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="note">and {unlisted.toLocaleString("en")} more watching</p>}
      {removed.length > 0 && (
        <Section title="Removed">
          <ul class="roster">
            {removed.map(({ player, name }) => (
              <li key={player}>
                <span>
                  <bdi>{name}</bdi>
                </span>
                <Button once onClick={() => order("readmit", player)}>
                  Let back in
                </Button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
