import type { Client } from "../client/client.ts";
import { MAX_MESSAGE_LENGTH } from "../generated/constants.ts";
import { propsOf } from "../motion/interpolated-frame.ts";
import { drawText, readCells } from "../paint/text-bitmap.ts";
import type { Report } from "./hooks.ts";
import { Slider } from "./widgets.tsx";

/** The height and the greatest width of a word, in dots. */
const WORD_HEIGHT = 34;
const WORD_WIDTH = 220;

/** The controls that depend on the scene: a word for its dots, and the strength of its weather. */
export function SceneControls({ client, report }: { client: Client; report: Report }) {
  const { frame, room } = client;
  if (!frame || !room) return null;
  const weather = propsOf(frame.props, "weather").at(0)?.[1];
  const maySpell = propsOf(frame.props, "dots").length > 0 && client.may("build") && (room.host || room.messages);

  function spell(event: SubmitEvent): void {
    event.preventDefault();
    const word = String(new FormData(event.currentTarget as HTMLFormElement).get("word")).trim();
    const drawn = drawText(word, { size: WORD_HEIGHT, maxWidth: WORD_WIDTH, weight: 700, color: "#fff" });
    // The dark parts of an emoji are left out, so that it keeps its features.
    const rows = readCells(drawn, ([red, green, blue, alpha]) => alpha > 110 && Math.max(red, green, blue) > 140);
    if (rows.some((row) => row.includes("#"))) client.send({ type: "spell", rows });
    else report({ message: "Type some letters to spell." });
  }

  return (
    <>
      {maySpell && (
        <form class="options card" onSubmit={spell}>
          <input
            name="word"
            aria-label="Word"
            placeholder="Type a word"
            dir="auto"
            autoComplete="off"
            maxLength={MAX_MESSAGE_LENGTH}
          />
          <button type="submit" class="button">
            Spell
          </button>
        </form>
      )}
      {(["rain", "snow"] as const).map((kind) => {
        const strength = weather?.[kind];
        return (
          strength != null &&
          client.may("play") && (
            <div key={kind} class="options card">
              <Slider
                label={kind === "rain" ? "Rain" : "Snow"}
                min={0}
                max={1}
                step={0.05}
                value={strength}
                onChange={(to) => client.send({ type: "weather", [kind]: to })}
              />
            </div>
          )
        );
      })}
    </>
  );
}
