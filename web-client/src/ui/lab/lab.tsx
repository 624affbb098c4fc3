import { useLayoutEffect, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import type { SceneProp } from "../../generated/protocol.ts";
import type { RoomView } from "../../room-view.ts";
import type { Report } from "../hooks.ts";
import { Choice } from "../widgets.tsx";
import { Workbench } from "../workbench/workbench.tsx";
import { Clock } from "./clock.tsx";
import { paintForces } from "./forces.ts";
import { Graphs } from "./graphs.tsx";
import { Ruler } from "./ruler.ts";
import { SelectedPart } from "./selected-part.tsx";
import { NOTHING, paintSelection, sizeOf, useSelection } from "./selection.ts";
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

/** For a class: time, graphs and instruments on one side, and the workbench on the other. They share the selection. */
export function Lab({ room, scene, report, setHasTool }: LabProps) {
  const { client } = room;
  const [wantsWorkbench, setWantsWorkbench] = useState(false);
  const isBuilding = wantsWorkbench && client.may("build");
  const [selected, select, wasRemoved] = useSelection(client);
  const [seconds, setSeconds] = useState(10);
  const [ruler, setRuler] = useState<Ruler>();
  const [showsForces, setShowsForces] = useState(false);
  const only = sizeOf(selected) === 1 ? selected : NOTHING;
  const readings = useMeasures(client, only.bodies[0], only.joints[0], isBuilding ? 0 : seconds);
  const body = readings.now?.body;
  const hasTool = isBuilding || !!ruler;

  useLayoutEffect(() => {
    room.onSelect = (id) => select({ ...NOTHING, bodies: [id] });
    if (ruler && !isBuilding) room.tool = ruler.tool;
    return () => {
      room.onSelect = undefined;
    };
  });
  useLayoutEffect(() => {
    setHasTool(hasTool);
    return () => setHasTool(false);
  }, [hasTool, setHasTool]);
  useDecoration(room, ruler?.paint);
  useDecoration(room, sizeOf(selected) > 0 ? (painting) => paintSelection(painting, selected) : undefined);
  useDecoration(room, showsForces && body ? (painting) => paintForces(painting, body) : undefined);

  const part = <SelectedPart {...{ room, selected, select, wasRemoved, isBuilding, report }} measures={readings.now} />;
  return (
    <>
      {client.may("build") && (
        <Choice
          label="Lab"
          value={isBuilding}
          onChange={setWantsWorkbench}
          options={[
            [false, "Measure"],
            [true, "Build"],
          ]}
        />
      )}
      {client.room?.host && <Time client={client} room={client.room} report={report} hasScrubber={!isBuilding} />}
      {isBuilding ? (
        <Workbench {...{ room, scene, selected, select, report }}>{part}</Workbench>
      ) : (
        <>
          <Overlays client={client} scene={scene} />
          <div class="buttons">
            <Clock tick={readings.tick} />
            <Toggle label="Ruler" isOn={!!ruler} set={(on) => setRuler(on ? new Ruler() : undefined)} />
            <Toggle label="Forces" isOn={showsForces} set={setShowsForces} />
          </div>
          {ruler && <small>Drag across the room to measure.</small>}
          {part}
          <Graphs client={client} readings={readings} seconds={seconds} setSeconds={setSeconds} report={report} />
        </>
      )}
    </>
  );
}

function Toggle({ label, isOn, set }: { label: string; isOn: boolean; set(isOn: boolean): void }) {
  return (
    <button type="button" class="button" aria-pressed={isOn} onClick={() => set(!isOn)}>
      {label}
    </button>
  );
}

function Overlays({ client, scene: { overlays } }: { client: Client; scene: SceneProp }) {
  if (!client.room?.host) {
    return (
      <p class="note">Only the host can pause, rewind and switch overlays. Pick a scene to host a room of your own.</p>
    );
  }
  return (
    <fieldset class="choice" aria-label="Overlays">
      {(Object.keys(OVERLAYS) as (keyof typeof OVERLAYS)[]).map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={!!overlays[name]}
          onClick={() => client.send({ type: "tune", overlays: { ...overlays, [name]: !overlays[name] } })}
        >
          {OVERLAYS[name]}
        </button>
      ))}
    </fieldset>
  );
}
