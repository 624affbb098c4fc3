import { useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { callApi } from "../../client/http.ts";
import type { Scene, SceneProp } from "../../generated/protocol.ts";
import type { Point } from "../../geometry.ts";
import { openFile } from "../files.ts";
import { type Report, useTemporary } from "../hooks.ts";
import { sendEdit } from "../lab/edits.ts";
import { createRoom } from "../new-room.ts";
import { parseNumber } from "../typed.ts";
import { Button, Choice, Section, TextField } from "../widgets.tsx";

const SIZES: [Point, string][] = [
  [[1.6, 0.9], "Desk"],
  [[8, 4.5], "Room"],
  [[32, 18], "Hall"],
];
const CONFIRMATION_MS = 5000;

/** Nothing sleeps there, since a slow experiment is not at rest. */
const emptyScene = (size: Point): Scene => ({
  title: "Workbench",
  hint: "Open the Lab to build and to measure.",
  world: { size, gravity: [0, -9.81], boundary: "bounce", sleep: false, theme: "slate" },
  fireworks: { tap: false, auto: null, push: 0 },
});

/** The room as a whole: what Reset returns to, its gravitation, and starting again from nothing. */
export function RoomSetup({ client, scene, report }: { client: Client; scene: SceneProp; report: Report }) {
  const [size, setSize] = useState(SIZES[1][0]);
  const [isBusy, setBusy] = useState(false);
  const [confirmation, confirm] = useTemporary<string>(CONFIRMATION_MS);
  const isHost = client.room?.host;
  const withNumber = (use: (value: number) => void) => (typed: string) => {
    try {
      use(parseNumber(typed));
    } catch (error) {
      report(error as Error);
    }
  };

  /** A guest gets a room of their own. Either is paused, so that nothing falls while it is built. */
  async function startEmpty(): Promise<void> {
    if (isHost) {
      await client.request({ type: "pause" });
      return openFile(client, new File([JSON.stringify(emptyScene(size))], "empty.json"));
    }
    const { room, link, key } = await createRoom(client.address, { scene: emptyScene(size) });
    const headers = { authorization: `Bearer ${key}` };
    await callApi(room.api("commands"), { method: "POST", headers, body: JSON.stringify({ type: "pause" }) });
    location.assign(link);
  }

  async function setStart(): Promise<void> {
    if (await sendEdit(client, { type: "set_start" }, report)) confirm("Reset now comes back to this.");
  }

  return (
    <>
      {isHost && (
        <Section title="This room">
          <div class="buttons">
            <Button onClick={setStart}>Make this the start</Button>
            <Button onClick={() => client.send({ type: "reset" })}>Reset</Button>
          </div>
          <small role="status">{confirmation}</small>
          <TextField
            label="G, for bodies that attract, N m²/kg²"
            value={String(Number((scene.gravitation ?? 0).toPrecision(6)))}
            onChange={withNumber((gravitation) => sendEdit(client, { type: "tune", gravitation }, report))}
          />
        </Section>
      )}
      <Section title="An empty room">
        <Choice label="Size" value={size} onChange={setSize} options={SIZES} />
        <div class="row room-size">
          <TextField label="Across, m" value={`${size[0]}`} onChange={withNumber((x) => setSize([x, size[1]]))} />
          <TextField label="Up, m" value={`${size[1]}`} onChange={withNumber((y) => setSize([size[0], y]))} />
          <Button
            disabled={isBusy}
            onClick={() => {
              setBusy(true);
              startEmpty()
                .catch(report)
                .finally(() => setBusy(false));
            }}
          >
            {isHost ? "Start empty" : "Open my own"}
          </Button>
        </div>
      </Section>
    </>
  );
}
