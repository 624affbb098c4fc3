import { useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import type { Command, Game } from "../../generated/protocol.ts";
import { isolated } from "../../paint/text.ts";
import { Button } from "../widgets.tsx";

/** The team that this client plays in. */
export const teamOf = ({ game, welcome }: Client) =>
  game?.teams.find(({ players }) => players.some(({ player }) => player === welcome?.player));

/** A team's name is often a plain word, such as "red". */
export const titled = (name: string) => isolated(name.replace(/^\p{Ll}/u, (first) => first.toUpperCase()));

export function clock({ phase, seconds_left: left }: Game): string {
  if (phase === "waiting") return "Warm-up";
  if (phase === "stopped") return "Stopped";
  if (left == null) return "–";
  if (left === 0 && phase !== "over") return "Overtime";
  return `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

/** A button that was clicked keeps the focus, and the space bar would then work it instead of kicking. */
function blurAfterClick({ detail }: MouseEvent): void {
  if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}

/** The score and the clock. Unless it is `inert`, it opens the team picker. */
export function Scoreboard({ client, inert = false }: { client: Client; inert?: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const { game } = client;
  if (!game) return null;
  const mine = teamOf(client);
  const scores = game.teams.map((team) => (
    <span key={team.name} class={`team ${team === mine ? "mine" : ""}`} style={{ "--team": team.color }}>
      <span>{titled(team.name)}</span> <b>{team.score}</b>
    </span>
  ));
  const time = <time key="clock">{clock(game)}</time>;
  return (
    <section class="scoreboard" aria-label="Score" onClickCapture={blurAfterClick}>
      <div class="card">
        {scores.length === 2 ? [scores[0], time, scores[1]] : [...scores, time]}
        {!inert && client.may("play") && (
          <button type="button" class="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {mine ? "Teams" : "Join"}
          </button>
        )}
      </div>
      {isOpen && !inert && <TeamPicker client={client} game={game} close={() => setOpen(false)} />}
    </section>
  );
}

function TeamPicker({ client, game, close }: { client: Client; game: Game; close(): void }) {
  const mine = teamOf(client);
  const send = (command: Command) => () => {
    client.send(command);
    close();
  };
  return (
    <div class="team-picker card">
      {game.teams.map((team) => (
        <div key={team.name} class="team" style={{ "--team": team.color }}>
          <Button disabled={team === mine} onClick={send({ type: "team", team: team.name })}>
            {team === mine ? `In ${titled(team.name)}` : `Join ${titled(team.name)}`}
          </Button>
          <ul>
            {team.players.map(({ player, name }) => (
              <li key={player}>{isolated(name)}</li>
            ))}
            {team.bot != null && <li>Computer</li>}
          </ul>
        </div>
      ))}
      <footer>
        {mine && <Button onClick={send({ type: "team", team: null })}>Just watch</Button>}
        {client.room?.host && <Button onClick={send({ type: "match", do: "start" })}>New match</Button>}
        {client.room?.host && game.phase !== "stopped" && (
          <Button onClick={send({ type: "match", do: "stop" })}>Stop</Button>
        )}
      </footer>
    </div>
  );
}

export function headline({ phase, starts_in, scorer, winner }: Game): string | undefined {
  if (phase === "countdown") return String(starts_in ?? "");
  if (phase === "scored" && scorer) return `${titled(scorer)} scores!`;
  if (phase === "over") return winner ? `${titled(winner)} wins!` : "It's a tie";
  return undefined;
}

/** The countdown, a point and the result, in the middle of the screen. */
export function MatchBanner({ client, inert = false }: { client: Client; inert?: boolean }) {
  const { game } = client;
  const words = game && headline(game);
  const color = game?.teams.find(({ name }) => name === (game.winner ?? game.scorer))?.color;
  return (
    <div class={`match-banner ${game?.phase ?? ""}`} role="status" style={{ "--team": color }}>
      {words && <strong key={words}>{words}</strong>}
      {game?.phase === "over" && <span>{game.teams.map(({ score }) => score).join(" – ")}</span>}
      {game?.phase === "over" && !inert && client.may("play") && (
        <Button class="button primary" onClick={() => client.send({ type: "match", do: "rematch" })}>
          Rematch
        </Button>
      )}
    </div>
  );
}
