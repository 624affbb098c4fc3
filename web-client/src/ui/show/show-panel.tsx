import { useReducer } from "preact/hooks";
import type { Cue } from "../../generated/protocol.ts";
import { memo } from "../../memo.ts";
import type { RoomView } from "../../room-view.ts";
import { momentOf } from "../../show/conductor.ts";
import { Desk, EMPTY_DRAFT } from "../../show/desk.ts";
import { ApprovalCard } from "../approval.tsx";
import { FileButton } from "../file-button.tsx";
import { saveAs } from "../files.ts";
import { type Report, useInterval, useSignal } from "../hooks.ts";
import { stored } from "../identity.ts";
import { minutesAndSeconds } from "../minutes.ts";
import { SHELL_NAMES } from "../shells.ts";
import { Button, IconButton, Section } from "../widgets.tsx";
import { RecordingControls } from "./recording-controls.tsx";
import { TapPad } from "./tap-pad.tsx";

export interface ShowPanelProps {
  room: RoomView;
  report: Report;
  /** Given on a big screen, which the audience sees: it closes the panel as a show starts. */
  stepAside?(): void;
}

const CLOCK_REFRESH_MS = 200;

/** The browser keeps the show, so that a reload loses no taps. */
const deskOf = memo((room: RoomView) => {
  const kept = stored("localStorage", `show ${room.client.address.page}`);
  const desk = new Desk(room, JSON.parse(kept.get() ?? "null") ?? EMPTY_DRAFT);
  desk.changed.listen(() => kept.set(JSON.stringify(desk.draft)));
  addEventListener("beforeunload", (event) => desk.conductor && event.preventDefault());
  return desk;
});

/** The host's show desk: a show, its music, and the room's recordings. */
export function ShowPanel({ room, report, stepAside }: ShowPanelProps) {
  const desk = deskOf(room);
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useSignal(desk.changed, render);
  useInterval(() => desk.isBusy && render(), CLOCK_REFRESH_MS);
  if (desk.tappingSince !== undefined) return <TapPad desk={desk} client={room.client} report={report} />;

  const { draft, music, conductor, isBusy } = desk;
  const { cues } = draft.show;
  const isPaused = room.client.room?.paused;
  const mayDiscard = () => !draft.isUnsaved || confirm("The show on the desk has not been saved. Discard it?");
  const starts = (start: () => Promise<void>) => () => {
    start().catch(report);
    stepAside?.();
  };
  return (
    <>
      {!stepAside && <ApprovalCard client={room.client} />}
      {conductor ? (
        <div class="row">
          <time class="show-clock">
            {minutesAndSeconds(conductor.seconds)} / {minutesAndSeconds(conductor.duration)}
          </time>
          <Button onClick={() => room.send({ type: isPaused ? "resume" : "pause" })}>
            {isPaused ? "Play on" : "Pause"}
          </Button>
          <Button class="button danger" onClick={() => desk.stop()}>
            Stop
          </Button>
        </div>
      ) : (
        <div class="buttons">
          <Button class="button primary" disabled={cues.length === 0 && !music} onClick={starts(() => desk.start())}>
            Start the show
          </Button>
          <Button onClick={starts(() => desk.startFinale())}>Play the finale</Button>
        </div>
      )}
      <Section title="Music">
        <p class="note" dir="auto">
          {music
            ? `${music.name} · ${minutesAndSeconds(music.duration)}`
            : "It plays on this screen, and is not uploaded."}
        </p>
        <div class="buttons">
          <FileButton accept="audio/*" disabled={isBusy} onFile={(file) => desk.openMusic(file).catch(report)}>
            Choose music
          </FileButton>
          {music && (
            <Button disabled={isBusy} onClick={() => desk.openMusic()}>
              No music
            </Button>
          )}
        </div>
      </Section>
      <Section title="Cues">
        <p class="note" dir="auto">
          {cues.length > 0
            ? `${draft.name || "Your show"} · ${cues.length} ${cues.length === 1 ? "cue" : "cues"}${draft.isUnsaved ? " · not saved" : ""}`
            : "Open a show, or make one by tapping along to the music."}
        </p>
        <div class="buttons">
          <Button disabled={isBusy} onClick={() => desk.startTapping()}>
            Tap along
          </Button>
          <FileButton
            accept=".json,.toml"
            disabled={isBusy}
            onFile={(file) => mayDiscard() && desk.openShow(file).catch(report)}
          >
            Open a show
          </FileButton>
          {cues.length > 0 && (
            <>
              <Button onClick={() => save(desk)}>Save the show</Button>
              <Button disabled={isBusy} onClick={() => mayDiscard() && desk.update({ draft: EMPTY_DRAFT })}>
                New show
              </Button>
            </>
          )}
        </div>
        {!isBusy && !stepAside && <CueList desk={desk} />}
      </Section>
      <RecordingControls client={room.client} report={report} />
    </>
  );
}

const inOrder = (cues: Cue[]) => cues.toSorted((a, b) => momentOf(a) - momentOf(b));

/** Writes JSON with a cue on each line, which is easy to edit. */
function save(desk: Desk): void {
  const { size, cues } = desk.draft.show;
  const lines = inOrder(cues).map((cue) => `    ${JSON.stringify(cue)}`);
  const text = `{\n${size ? `  "size": ${JSON.stringify(size)},\n` : ""}  "cues": [\n${lines.join(",\n")}\n  ]\n}\n`;
  const name = `${desk.draft.name.replace(/\.[^.]*$/, "") || "show"}.json`;
  saveAs(new Blob([text], { type: "application/json" }), name);
  desk.update({ draft: { ...desk.draft, name, isUnsaved: false } });
}

function CueList({ desk }: { desk: Desk }) {
  const { show } = desk.draft;
  return (
    <ol class="cues">
      {inOrder(show.cues).map((cue, index) => (
        <li key={index}>
          <time style={{ color: cue.color }}>{minutesAndSeconds(momentOf(cue), 2)}</time>
          <span dir="auto">{cue.picture ? "Picture" : (cue.text ?? (cue.shell ? SHELL_NAMES[cue.shell] : "Any"))}</span>
          <IconButton
            icon="close"
            label={`Remove the cue at ${minutesAndSeconds(momentOf(cue), 2)}`}
            onClick={() => desk.edit({ ...show, cues: show.cues.filter((other) => other !== cue) })}
          />
        </li>
      ))}
    </ol>
  );
}
