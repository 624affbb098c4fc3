import { useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";
import { download, saveFile } from "../files.ts";
import type { Report } from "../hooks.ts";
import { sentence } from "../notices.tsx";
import { Button, Choice, IconButton } from "../widgets.tsx";
import { type Cursor, Graph } from "./graph.tsx";
import { BODY_QUANTITIES, MASS, ROOM_QUANTITIES, toCsv } from "./quantities.ts";
import type { Readings } from "./use-measures.ts";

interface GraphsProps {
  client: Client;
  readings: Readings;
  /** How much of the past is shown. */
  seconds: number;
  setSeconds(seconds: number): void;
  report: Report;
}

const inSeconds = (ticks: number) => `${(ticks / TICKS_PER_SECOND).toFixed(3)} s`;

/** A graph of the selected body, and two of the whole room. They share one cursor. */
export function Graphs({
  client,
  readings: { now, tick, samples, problem },
  seconds,
  setSeconds,
  report,
}: GraphsProps) {
  const [quantity, setQuantity] = useState(BODY_QUANTITIES[0]);
  const [placed, setCursor] = useState<Cursor>();
  const start = Math.max(0, tick - seconds * TICKS_PER_SECOND);
  const span: [number, number] = [start, start + seconds * TICKS_PER_SECOND];
  const cursor = placed && placed.tick > start && placed.tick <= tick ? placed : undefined;
  const interval = cursor ? Math.abs(cursor.tick - (cursor.from ?? cursor.tick)) : 0;
  const shared = { samples, span, cursor, setCursor };
  const graphed = [...(now?.body ? [quantity, MASS] : []), ...ROOM_QUANTITIES];
  return (
    <section>
      <div class="row">
        {now?.body && (
          <select
            aria-label="Graph"
            value={quantity.name}
            onChange={(event) => setQuantity(BODY_QUANTITIES[event.currentTarget.selectedIndex])}
          >
            {BODY_QUANTITIES.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <Choice
          label="Time shown"
          value={seconds}
          onChange={setSeconds}
          options={[2, 10, 60].map((length): [number, string] => [length, `${length} s`])}
        />
      </div>
      {now?.body && <Graph key={quantity.name} quantity={quantity} height={130} {...shared} />}
      <div class="row cursor-time">
        {cursor ? (
          <>
            <span>{`At ${inSeconds(cursor.tick)}${interval > 0 ? `, interval ${inSeconds(interval)}` : ""}`}</span>
            <IconButton icon="close" label="Remove the cursor" onClick={() => setCursor(undefined)} />
          </>
        ) : (
          <small>Tap a graph to read it, or drag to time it.</small>
        )}
      </div>
      {ROOM_QUANTITIES.map((each) => (
        <Graph key={each.name} quantity={each} height={80} now={now && { totals: now.totals }} {...shared} />
      ))}
      {problem && <p class="note">{sentence(problem)}</p>}
      <div class="buttons">
        <Button onClick={() => download(client, `history.csv${query(now?.body?.state.id)}`, "csv").catch(report)}>
          {now?.body ? "Export this body as CSV" : "Export the bodies as CSV"}
        </Button>
        <Button onClick={() => saveFile(client, new Blob([toCsv(samples, graphed)]), "csv")}>
          Export the graphs as CSV
        </Button>
      </div>
    </section>
  );
}

const query = (body?: number) => (body === undefined ? "" : `?body=${body}`);
