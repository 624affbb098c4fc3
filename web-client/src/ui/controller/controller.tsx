import { useEffect, useState } from "preact/hooks";
import type { Refusal } from "../../client/refusal.ts";
import type { ControllerHandle } from "../../controller-handle.ts";
import { MAX_MESSAGE_LENGTH, MAX_NAME_LENGTH } from "../../generated/constants.ts";
import type { Picture, Shell } from "../../generated/protocol.ts";
import type { Point } from "../../geometry.ts";
import { ApprovalCard, ApprovalNotice } from "../approval.tsx";
import { useLiveClient, useSignal, useTemporary } from "../hooks.ts";
import { pickRandom, rename } from "../identity.ts";
import { ConnectionNotice, ProblemNotice, SpeedNotice } from "../notices.tsx";
import { PictureButton } from "../picture.tsx";
import { mayWrite, SHELL_NAMES, shellsFor } from "../shells.ts";
import { visibleText } from "../typed.ts";
import { Button, COLORS, Swatches, TextField } from "../widgets.tsx";
import { Gamepad } from "./gamepad.tsx";
import { Pad } from "./pad.tsx";
import { ShellPreview } from "./shell-preview.tsx";

/** Seconds between one phone's rockets, so that forty phones do not fill the sky. */
const COOL_DOWN = 1.5;

/** The phone controller: a gamepad in a scene that keys play, and otherwise a launcher of fireworks. */
export function Controller({ controller }: { controller: ControllerHandle }) {
  useLiveClient(controller.client);
  const [wantsFireworks, setWantsFireworks] = useState(false);
  if (!controller.client.room?.controls?.length) return <Launcher controller={controller} />;
  if (wantsFireworks) return <Launcher controller={controller} leave={() => setWantsFireworks(false)} />;
  return <Gamepad controller={controller} leave={() => setWantsFireworks(true)} />;
}

/** Choose a shell and a colour, then tap or flick. */
function Launcher({ controller, leave }: { controller: ControllerHandle; leave?(): void }) {
  const { client } = controller;
  const [pickedShell, setShell] = useState<Shell>("chrysanthemum");
  const [color, setColor] = useState(() => pickRandom(COLORS));
  const [message, setMessage] = useState("");
  const [picture, setPicture] = useState<Picture>();
  const [cooling, setCooling] = useState<{ seconds: number; since: number }>();
  const [problem, setProblem] = useTemporary<{ message: string }>(5000);
  const messages = mayWrite(client);
  const shells = shellsFor(messages);
  const shell = shells.includes(pickedShell) ? pickedShell : "chrysanthemum";
  const coolFor = (seconds: number) => setCooling({ seconds, since: performance.now() });
  const refused = (refusal: Refusal) => (refusal.retry_after ? coolFor(refusal.retry_after) : setProblem(refusal));

  useSignal(client.errors, refused);
  useEffect(() => {
    const timer = cooling && setTimeout(setCooling, cooling.seconds * 1000, undefined);
    return () => clearTimeout(timer);
  }, [cooling]);

  function launch(at?: Point): void {
    // A tap does not always take the focus from a text field, and a name is sent only when its field loses it.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (cooling) return;
    const text = shell === "text" ? visibleText(message) || client.options.name : undefined;
    client
      .request({ type: "firework", at, shell, color, text, picture: shell === "picture" ? picture : undefined })
      .catch(refused);
    coolFor(COOL_DOWN);
    navigator.vibrate?.(15);
  }

  const invitation =
    client.room && !client.may("play")
      ? "The host has set guests to watch"
      : client.room?.paused
        ? "Rockets wait until the host plays on"
        : "Tap or flick to launch";
  return (
    <main class="controller" data-ready={client.room !== undefined}>
      <header>
        <img src={client.address.resolve("assets/icon.svg")} alt="" width="28" height="28" />
        {leave ? <Button onClick={leave}>Gamepad</Button> : <h1>Fireworks</h1>}
        <TextField
          label="Your name"
          maxLength={MAX_NAME_LENGTH}
          value={client.options.name ?? ""}
          onChange={(name) => rename(client, name)}
        />
      </header>
      <ApprovalCard client={client} />
      <div class="sky">
        <Pad controller={controller} color={color} caption={cooling ? "Reloading…" : invitation} launch={launch} />
        {cooling && (
          <div key={cooling.since} class="cool-down" style={{ color, animationDuration: `${cooling.seconds}s` }} />
        )}
        <div class="notices">
          <ApprovalNotice client={client} />
          <SpeedNotice client={client} />
          <ConnectionNotice client={client} />
          <ProblemNotice problem={problem} />
        </div>
      </div>
      <fieldset class="shells" aria-label="Shell">
        {shells
          .filter((name) => name !== "picture")
          .map((name) => (
            <button key={name} type="button" aria-pressed={name === shell} onClick={() => setShell(name)}>
              <ShellPreview shell={name} color={color} />
              {SHELL_NAMES[name]}
            </button>
          ))}
      </fieldset>
      <Swatches label="Colour" value={color} onChange={setColor} />
      <div class="row">
        <input
          aria-label="Message"
          dir="auto"
          autoComplete="off"
          placeholder={messages ? "Write a message" : "The host has turned messages off"}
          disabled={!messages}
          maxLength={MAX_MESSAGE_LENGTH}
          value={messages ? message : ""}
          enterKeyHint="send"
          onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && launch()}
          onInput={({ currentTarget: { value } }) => {
            setMessage(value);
            setShell(value ? "text" : "chrysanthemum");
          }}
        />
        {messages && (
          <PictureButton
            picture={shell === "picture" ? picture : undefined}
            report={setProblem}
            onChange={(stars) => {
              setPicture(stars);
              setShell("picture");
            }}
          />
        )}
      </div>
    </main>
  );
}
