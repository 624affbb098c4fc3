import { useLayoutEffect, useState } from "preact/hooks";
import type { BodyId, SceneProp } from "../../generated/protocol.ts";
import { ring } from "../../paint/painting.ts";
import type { RoomView } from "../../room-view.ts";
import { boundingRadius } from "../../shape.ts";
import type { Report } from "../hooks.ts";
import { IconButton } from "../widgets.tsx";
import { Clock } from "./clock.tsx";
import { Graphs } from "./graphs.tsx";
import { Inspector } from "./inspector.tsx";
import { Ruler } from "./ruler.ts";
import { Time } from "./time.tsx";
import { useDecoration } from "./use-decoration.ts";
import { useMeasures } from "./use-measures.ts";

const OVERLAYS = { velocities: "Velocity", trails: "Trails", contacts: "Contacts", cells: "Cells" } as const;

export interface LabProps {
  room: RoomView;
  scene: SceneProp;
  report: Report;
  /** Says whether the Lab has a tool of its own in use, in place of the toolbar's. */
  setHasTool(hasTool: boolean): void;
}

/** For a class: control of time, overlays, graphs, one body's figures, a ruler, a clock and CSV. */
export function Lab({ room, scene, report, setHasTool }: LabProps) {
  const { client } = room;
  const [selected, select] = useState<BodyId>();
  const [seconds, setSeconds] = useState(10);
  const [ruler, setRuler] = useState<Ruler>();
  const readings = useMeasures(client, client.frame?.ids.includes(selected ?? -1) ? selected : undefined, seconds);
  const showsNames = client.room?.host || client.room?.messages;
  const body = readings.now?.body?.state.id === selected ? readings.now?.body : undefined;

  useLayoutEffect(() => {
    room.onSelect = select;
    return () => {
      room.onSelect = undefined;
    };
  }, [room]);
  useLayoutEffect(() => {
    if (ruler) room.tool = ruler.tool;
  });
  useLayoutEffect(() => {
    setHasTool(!!ruler);
    return () => setHasTool(false);
  }, [ruler, setHasTool]);
  useDecoration(room, ruler?.paint);
  useDecoration(room, (painting) => {
    const body = painting.frame.body(selected);
    if (!body) return;
    painting.context.setLineDash([5 * painting.pixel, 5 * painting.pixel]);
    ring(painting, body.position, boundingRadius(body.look.shape) + 6 * painting.pixel, "#fff", 1.5 * painting.pixel);
  });

  function selectNext(step: number): void {
    const { ids = [], looks = [] } = client.frame ?? {};
    const moving = [...ids].filter((_, index) => !looks[index].fixed);
    const next = moving.at((moving.indexOf(selected ?? -1) + step) % moving.length);
    select(next);
    if (next !== undefined) room.follower.followBriefly(next, performance.now());
  }

  return (
    <>
      {client.room?.host ? (
        <>
          <Time client={client} room={client.room} report={report} />
          <fieldset class="choice" aria-label="Overlays">
            {(Object.keys(OVERLAYS) as (keyof typeof OVERLAYS)[]).map((name) => (
              <button
                key={name}
                type="button"
                aria-pressed={!!scene.overlays[name]}
                onClick={() =>
                  client.send({ type: "tune", overlays: { ...scene.overlays, [name]: !scene.overlays[name] } })
                }
              >
                {OVERLAYS[name]}
              </button>
            ))}
          </fieldset>
        </>
      ) : (
        <p class="note">
          Only the host can pause, rewind and switch overlays. Pick a scene to host a room of your own.
        </p>
      )}
      <div class="buttons">
        <Clock tick={readings.tick} />
        <button
          type="button"
          class="button"
          aria-pressed={!!ruler}
          onClick={() => setRuler(ruler ? undefined : new Ruler())}
        >
          Ruler
        </button>
      </div>
      <section>
        <div class="row selection">
          <bdi>{body ? (showsNames && body.state.name) || `Body ${selected}` : "Tap a body to select it"}</bdi>
          <IconButton icon="left" label="Previous body" onClick={() => selectNext(-1)} />
          <IconButton icon="right" label="Next body" onClick={() => selectNext(1)} />
        </div>
        {body && <Inspector client={client} body={body} report={report} />}
      </section>
      <Graphs client={client} readings={readings} seconds={seconds} setSeconds={setSeconds} report={report} />
    </>
  );
}
