import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { TICKS_PER_SECOND } from "../../geometry.ts";
import type { Player } from "../../recording/player.ts";
import { captureVideo } from "../../recording/video.ts";
import { FileButton } from "../file-button.tsx";
import { saveAs } from "../files.ts";
import { useSignal, useWindowEvent } from "../hooks.ts";
import { minutesAndSeconds } from "../minutes.ts";
import { ProblemNotice } from "../notices.tsx";
import { Button, Choice, IconButton } from "../widgets.tsx";

const SPEEDS: [number, string][] = [
  [0.1, "0.1×"],
  [0.25, "0.25×"],
  [0.5, "0.5×"],
  [1, "1×"],
];

/** The page at `/play`. The file stays in the browser. */
export function PlayerPage({ player }: { player: Player }) {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  const [problem, report] = useState<{ message: string }>();
  const [isFilming, setFilming] = useState(false);
  const screen = useRef<HTMLDivElement>(null);
  const { playback, name, drawnFrame, warning } = player;
  const toggle = () => (player.isPlaying ? player.pause() : player.play());
  const open = (file: File) => player.open(file).then(() => report(undefined), report);

  useSignal(player.changed, render);
  useLayoutEffect(() => screen.current?.append(player.canvas), [player]);
  useEffect(() => {
    document.title = `${name || "Play a recording"} · Ballroom`;
  }, [name]);
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && !isFilming) void open(file);
  });
  useWindowEvent("keydown", ({ key, target }) => key === " " && !(target instanceof HTMLButtonElement) && toggle());

  async function film(): Promise<void> {
    setFilming(true);
    const save = ({ video, extension }: { video: Blob; extension: string }) =>
      saveAs(video, `${name.replace(/\.[^.]*$/, "")}.${extension}`);
    await captureVideo(player).then(save, report);
    setFilming(false);
  }

  return (
    <main class={`player ${playback ? "" : "empty"}`}>
      <div ref={screen} class="screen" style={{ "--shape": drawnFrame && drawnFrame.size[0] / drawnFrame.size[1] }} />
      <div class="notices">
        <ProblemNotice problem={problem ?? (warning ? { message: warning } : undefined)} />
      </div>
      <div class="controls card">
        {playback ? (
          <>
            <Transport player={player} toggle={toggle} />
            <Choice
              label="Speed"
              value={player.speed}
              options={SPEEDS}
              onChange={(speed) => {
                player.speed = speed;
                render();
              }}
            />
            <Button class={isFilming ? "button danger" : "button"} onClick={isFilming ? toggle : film}>
              {isFilming ? "End the video" : "Video from here"}
            </Button>
          </>
        ) : (
          <>
            <img src="assets/icon.svg" alt="" width="48" height="48" />
            <h1>Play a recording</h1>
            <p class="note">Choose a .ballroom file, or drop one here. It stays on this device.</p>
          </>
        )}
        <FileButton key="open" class={playback ? "button" : "button primary"} disabled={isFilming} onFile={open}>
          Open a recording
        </FileButton>
      </div>
    </main>
  );
}

function Transport({ player, toggle }: { player: Player; toggle(): void }) {
  const { seconds, duration, isPlaying } = player;
  const position = `${minutesAndSeconds(seconds)} / ${minutesAndSeconds(duration)}`;
  return (
    <div class="transport">
      <IconButton icon={isPlaying ? "pause" : "play"} label={isPlaying ? "Pause" : "Play"} onClick={toggle} />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={position}
        max={Math.round(duration * TICKS_PER_SECOND)}
        value={seconds * TICKS_PER_SECOND}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber / TICKS_PER_SECOND)}
      />
      <time>{position}</time>
    </div>
  );
}
