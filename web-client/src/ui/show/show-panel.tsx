import { useReducer } from "preact/hooks";
import type { Cue } from "../../generated/protocol.ts";
import { memo } from "../../memo.ts";
import type { RoomView } from "../../room-view.ts";
import { momentOf } from "../../show/cue-scheduler.ts";
import { EMPTY_DRAFT, ShowEditor } from "../../show/editor.ts";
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
const editorOf = memo((room: RoomView) => {
  const kept = stored("localStorage", `show ${room.client.address.page}`);
  const editor = new ShowEditor(room, JSON.parse(kept.get() ?? "null") ?? EMPTY_DRAFT);
  editor.changed.listen(() => kept.set(JSON.stringify(editor.draft)));
  addEventListener("beforeunload", (event) => editor.scheduler && event.preventDefault());
  return editor;
});

/** The host's show editor: a show, its music, and the room's recordings. */
export function ShowPanel({ room, report, stepAside }: ShowPanelProps) {
  const editor = editorOf(room);
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useSignal(editor.changed, render);
  useInterval(() => editor.isBusy && render(), CLOCK_REFRESH_MS);
  if (editor.tappingSince !== undefined) return <TapPad editor={editor} client={room.client} report={report} />;

  const { draft, music, scheduler, isBusy } = editor;
  const { cues } = draft.show;
  const isPaused = room.client.room?.paused;
  const mayDiscard = () => !draft.isUnsaved || confirm("The show in the editor has not been saved. Discard it?");
  const starts = (start: () => Promise<void>) => () => {
    start().catch(report);
    stepAside?.();
  };
  return (
    <>
      {!stepAside && <ApprovalCard client={room.client} />}
      {scheduler ? (
        <div class="row">
          <time class="show-clock">
            {minutesAndSeconds(scheduler.seconds)} / {minutesAndSeconds(scheduler.duration)}
          </time>
          <Button onClick={() => room.send({ type: isPaused ? "resume" : "pause" })}>
            {isPaused ? "Play on" : "Pause"}
          </Button>
          <Button class="button danger" onClick={() => editor.stop()}>
            Stop
          </Button>
        </div>
      ) : (
        <div class="buttons">
          <Button class="button primary" disabled={cues.length === 0 && !music} onClick={starts(() => editor.start())}>
            Start the show
          </Button>
          <Button onClick={starts(() => editor.startFinale())}>Play the finale</Button>
        </div>
      )}
      <Section title="Music">
        <p class="note" dir="auto">
          {music
            ? `${music.name} · ${minutesAndSeconds(music.duration)}`
            : "It plays on this screen, and is not uploaded."}
        </p>
        <div class="buttons">
          <FileButton accept="audio/*" disabled={isBusy} onFile={(file) => editor.openMusic(file).catch(report)}>
            Choose music
          </FileButton>
          {music && (
            <Button disabled={isBusy} onClick={() => editor.openMusic()}>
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
          <Button disabled={isBusy} onClick={() => editor.startTapping()}>
            Tap along
          </Button>
          <FileButton
            accept=".json,.toml"
            disabled={isBusy}
            onFile={(file) => mayDiscard() && editor.openShow(file).catch(report)}
          >
            Open a show
          </FileButton>
          {cues.length > 0 && (
            <>
              <Button onClick={() => save(editor)}>Save the show</Button>
              <Button disabled={isBusy} onClick={() => mayDiscard() && editor.update({ draft: EMPTY_DRAFT })}>
                New show
              </Button>
            </>
          )}
        </div>
        {!isBusy && !stepAside && <CueList editor={editor} />}
      </Section>
      <RecordingControls client={room.client} report={report} />
    </>
  );
}

const inOrder = (cues: Cue[]) => cues.toSorted((a, b) => momentOf(a) - momentOf(b));

/** Writes JSON with a cue on each line, which is easy to edit. */
function save(editor: ShowEditor): void {
  const { size, cues } = editor.draft.show;
  const lines = inOrder(cues).map((cue) => `    ${JSON.stringify(cue)}`);
  const text = `{\n${size ? `  "size": ${JSON.stringify(size)},\n` : ""}  "cues": [\n${lines.join(",\n")}\n  ]\n}\n`;
  const name = `${editor.draft.name.replace(/\.[^.]*$/, "") || "show"}.json`;
  saveAs(new Blob([text], { type: "application/json" }), name);
  editor.update({ draft: { ...editor.draft, name, isUnsaved: false } });
}

function CueList({ editor }: { editor: ShowEditor }) {
  const { show } = editor.draft;
  return (
    <ol class="cues">
      {inOrder(show.cues).map((cue, index) => (
        <li key={index}>
          <time style={{ color: cue.color }}>{minutesAndSeconds(momentOf(cue), 2)}</time>
          <span dir="auto">{cue.picture ? "Picture" : (cue.text ?? (cue.shell ? SHELL_NAMES[cue.shell] : "Any"))}</span>
          <IconButton
            icon="close"
            label={`Remove the cue at ${minutesAndSeconds(momentOf(cue), 2)}`}
            onClick={() => editor.edit({ ...show, cues: show.cues.filter((other) => other !== cue) })}
          />
        </li>
      ))}
    </ol>
  );
}
