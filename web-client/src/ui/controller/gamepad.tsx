import { useEffect } from "preact/hooks";
import type { ControllerHandle } from "../../controller-handle.ts";
import { MAX_NAME_LENGTH } from "../../generated/constants.ts";
import { MatchBanner, Scoreboard, teamOf, titled } from "../game/scoreboard.tsx";
import { Stick } from "../game/stick.tsx";
import { useProblem, useSignal } from "../hooks.ts";
import { rename } from "../identity.ts";
import { keepAwake } from "../keep-awake.ts";
import { ConnectionNotice, ProblemNotice, SpeedNotice } from "../notices.tsx";
import { SteeringButtons } from "../steering-buttons.tsx";
import { Button, TextField } from "../widgets.tsx";

/** The phone controller in a scene that keys play. The room itself is on another screen. */
export function Gamepad({ controller, leave }: { controller: ControllerHandle; leave(): void }) {
  const { client, steering } = controller;
  const [problem] = useProblem(client);
  const [team, keys] = [teamOf(client), steering.available];
  useEffect(keepAwake, []);
  useSignal(client.events, (event) => {
    const isMyKick = event.event === "struck" && event.player === client.welcome?.player;
    if (isMyKick || (event.event === "match" && event.moment === "score")) navigator.vibrate?.(isMyKick ? 15 : 120);
  });
  const caption = !client.may("play")
    ? "The host has set guests to watch"
    : client.game
      ? team
        ? `You play for ${titled(team.name)}`
        : "You are watching"
      : "Watch the big screen";
  return (
    <main class="gamepad" data-ready="true" style={{ "--team": team?.color }}>
      <header>
        <TextField
          label="Your name"
          maxLength={MAX_NAME_LENGTH}
          value={client.options.name ?? ""}
          onChange={(name) => rename(client, name)}
        />
        <Button onClick={leave}>Fireworks</Button>
      </header>
      <div class="notices">
        <Scoreboard client={client} />
        <h1>{caption}</h1>
        <SpeedNotice client={client} />
        <ConnectionNotice client={client} />
        <ProblemNotice problem={problem} />
      </div>
      <MatchBanner client={client} />
      {/* Flippers are held together, which one stick cannot do. */}
      {keys.includes("up") ? <Stick steering={steering} /> : <SteeringButtons steering={steering} />}
    </main>
  );
}
