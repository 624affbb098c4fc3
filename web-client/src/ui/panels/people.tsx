import { useRef } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { MAX_NAME_LENGTH } from "../../generated/constants.ts";
import type { PlayerId, PlayerProp, Shape } from "../../generated/protocol.ts";
import { playersOf, propsOf } from "../../motion/interpolated-frame.ts";
import { placeOf } from "../../snapshot/model.ts";
import { rename } from "../identity.ts";
import { Button, TextField } from "../widgets.tsx";

const MAX_INITIALS = 4;
const MAX_ABSENT_ROWS = 100;

const playersIn = ({ frame }: Client) => (frame ? [...playersOf(frame.props).values()] : []);
const headcount = (client: Client) => Math.max(playersIn(client).length, client.heartbeat?.viewers ?? 1);

function Initial({ player }: { player: PlayerProp }) {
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

function heldBy({ frame }: Client, { id }: PlayerProp): string {
  if (!frame) return "";
  const held = propsOf(frame.props, "hand").flatMap(([, { player, holding }]) =>
    player === id && holding ? [nounFor(frame.looks[placeOf(frame.ids, holding.body ?? -1)]?.shape)] : [],
  );
  return held.length > 0 ? `holding ${held.join(" and ")}` : "";
}

/** One's own name, and who else is here. */
export function People({ client }: { client: Client }) {
  const players = playersIn(client);
  const unlisted = headcount(client) - players.length;
  const me = client.welcome?.player;
  // Those who leave keep their rows while the list is open, so that no other Remove button moves under the pointer.
  const rows = useRef(new Map<PlayerId, PlayerProp>()).current;
  if (rows.size > players.length + MAX_ABSENT_ROWS) rows.clear();
  for (const player of players) rows.set(player.id, player);
  const present = new Set(players.map(({ id }) => id));
  return (
    <>
      <TextField
        label="Your name"
        maxLength={MAX_NAME_LENGTH}
        value={client.options.name ?? ""}
        onChange={(name) => rename(client, name)}
      />
      <ul class="roster">
        {[...rows.values()].map((player) => (
          <li key={player.id}>
            <Initial player={player} />
            <span>
              <bdi>{player.name}</bdi>{" "}
              <small>{player.id === me ? "you" : present.has(player.id) ? heldBy(client, player) : "has left"}</small>
            </span>
            {client.room?.host && player.id !== me && present.has(player.id) && (
              <Button onClick={() => client.send({ type: "kick", player: player.id })}>Remove</Button>
            )}
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="note">and {unlisted.toLocaleString("en")} more watching</p>}
    </>
  );
}
