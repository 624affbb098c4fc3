import { useReducer } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";
import { Recorder } from "../../recording/recorder.ts";
import { download, saveFile } from "../files.ts";
import { type Report, useInterval } from "../hooks.ts";
import { minutesAndSeconds } from "../minutes.ts";
import { Button, Section } from "../widgets.tsx";

/** It goes on while the panel is closed. */
let recorder: Recorder | undefined;
addEventListener("beforeunload", (event) => recorder && event.preventDefault());

export function RecordingControls({ client, report }: { client: Client; report: Report }) {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useInterval(render, 500);

  function record(): void {
    recorder = new Recorder(client, (file, cause) => {
      const hasPicture = recorder?.writer.hasSnapshot;
      recorder = undefined;
      if (hasPicture) saveFile(client, file, "ballroom");
      if (cause) report(cause);
      render();
    });
    render();
  }

  return (
    <Section title="Recording">
      <div class="buttons">
        <Button onClick={() => download(client, "recording?seconds=60", "ballroom").catch(report)}>
          Save the last minute
        </Button>
        {recorder ? (
          <Button class="button danger" onClick={() => recorder?.stop()}>
            Stop and save {minutesAndSeconds(recorder.writer.ticks / TICKS_PER_SECOND)}
          </Button>
        ) : (
          <Button onClick={record}>Record from now</Button>
        )}
      </div>
      <p class="note">
        <a href={client.address.resolve("play")} target="_blank" rel="noopener">
          Play a recording
        </a>
        , in slow motion or as a video.
      </p>
    </Section>
  );
}
