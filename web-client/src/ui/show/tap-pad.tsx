import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { clamp, type Point } from "../../geometry.ts";
import type { ShowEditor } from "../../show/editor.ts";
import { useFireworkOptions } from "../firework-options.tsx";
import type { Report } from "../hooks.ts";
import { minutesAndSeconds } from "../minutes.ts";
import { Button, COLORS, Swatches } from "../widgets.tsx";

/** A small sky on which the host taps out cues while the music plays. A key puts its burst anywhere. */
export function TapPad({ editor, client, report }: { editor: ShowEditor; client: Client; report: Report }) {
  const { fields, rocket } = useFireworkOptions(client, report);
  const [color, setColor] = useState(COLORS[2]);
  const pad = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => pad.current?.focus(), []);
  const seconds = editor.tappedSeconds(performance.now());
  const count = editor.draft.show.cues.length;
  // An event's own time is not moved by a page that is busy painting.
  const tap = ({ timeStamp }: Event, place: Point) => editor.tap(timeStamp, place, { ...rocket, color }).catch(report);
  return (
    <>
      <div class="row">
        <time class="show-clock">
          {minutesAndSeconds(seconds)} · {count} {count === 1 ? "cue" : "cues"}
        </time>
        <Button class="button primary" onClick={() => editor.stop()}>
          Done
        </Button>
      </div>
      <button
        ref={pad}
        type="button"
        class="tap-pad"
        onPointerDown={(event) => {
          const { left, bottom, width, height } = event.currentTarget.getBoundingClientRect();
          const [across, up] = [(event.clientX - left) / width, (bottom - event.clientY) / height];
          void tap(event, [clamp(across, 0.05, 0.95), clamp(up, 0.15, 0.9)]);
        }}
        onKeyDown={(event) => {
          if (event.repeat || (event.key !== " " && event.key !== "Enter")) return;
          event.stopPropagation();
          void tap(event, [0.15 + 0.7 * Math.random(), 0.5 + 0.3 * Math.random()]);
        }}
      >
        {seconds < 0 ? "Get ready…" : "Tap the sky on each beat, or press Space"}
      </button>
      <div class="row">{fields}</div>
      <Swatches label="Colour" value={color} onChange={setColor} />
      <p class="note">Everyone in the room sees these bursts. Tap along again to add more to the same show.</p>
    </>
  );
}
