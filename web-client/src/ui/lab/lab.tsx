import { useEffect, useState } from "preact/hooks";
import type { BodyId, Measures, SceneProp, Totals } from "../../generated/protocol.ts";
import { ring } from "../../paint/painting.ts";
import type { Decoration } from "../../paint/renderer.ts";
import type { RoomView } from "../../room-view.ts";
import { boundingRadius } from "../../shape.ts";
import { download } from "../files.ts";
import { type Report, useInterval, useSignal } from "../hooks.ts";
import { Button, IconButton, Section } from "../widgets.tsx";
import { Inspector } from "./inspector.tsx";
import { Plot } from "./plot.tsx";
import { PLOT_TICKS, withSample } from "./samples.ts";
import { Time } from "./time.tsx";

const MEASURE_MS = 66;
const OVERLAYS = { velocities: "Velocity", trails: "Trails", contacts: "Contacts", cells: "Cells" } as const;

interface LabProps {
  room: RoomView;
  scene: SceneProp;
  report: Report;
}

/** For a class: control of time, overlays, one body's figures, the room's energy and momentum, and CSV. */
export function Lab({ room, scene, report }: LabProps) {
  const { client } = room;
  const [selected, select] = useSelection(room);
  const [{ samples, latest }, setTotals] = useState<{ samples: Totals[]; latest?: Totals }>({ samples: [] });
  const [measured, setMeasured] = useState<Measures["body"]>();
  useInterval(() => client.send({ type: "measure", id: selected }), MEASURE_MS);
  useSignal(client.measures, ({ totals: now, body }) => {
    setMeasured(body);
    setTotals((old) => ({ samples: withSample(old.samples, old.latest, now, !!client.room?.paused), latest: now }));
  });

  const body = measured?.state.id === selected ? measured : undefined;
  const history = samples.filter(({ tick }) => latest && tick <= latest.tick && latest.tick - tick <= PLOT_TICKS);
  const times = history.map(({ tick }) => (tick - history[0].tick) / PLOT_TICKS);
  const series = (name: string, color: string, of: (sample: Totals) => number) => ({
    name,
    color,
    values: history.map(of),
  });
  const isHost = client.room?.host ?? false;

  function selectNext(step: number): void {
    const { ids = [], looks = [] } = client.frame ?? {};
    const moving = [...ids].filter((_, index) => !looks[index].fixed);
    const next = moving.at((moving.indexOf(selected ?? -1) + step) % moving.length);
    select(next);
    if (next !== undefined) room.follower.followBriefly(next, performance.now());
  }

  return (
    <>
      {!isHost && (
        <p class="note">
          Only the host can pause, rewind and switch overlays. Pick a scene to host a room of your own.
        </p>
      )}
      {client.room?.host && (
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
      )}
      <Section title="Energy, J">
        <Plot
          title="Energy"
          times={times}
          series={[
            series("Kinetic", "#ff8a9c", (at) => at.kinetic),
            series("Potential", "#4cc9f0", (at) => at.potential),
            series("Total", "#ffd166", (at) => at.kinetic + at.potential),
          ]}
        />
      </Section>
      <Section title="Momentum, kg m/s">
        <Plot
          title="Momentum"
          times={times}
          series={[series("x", "#5fe0a8", (at) => at.momentum[0]), series("y", "#d29bff", (at) => at.momentum[1])]}
        />
      </Section>
      <section>
        <div class="row selection">
          <bdi>{body ? (body.state.name ?? `Body ${selected}`) : "Tap a body to select it"}</bdi>
          <IconButton icon="left" label="Previous body" onClick={() => selectNext(-1)} />
          <IconButton icon="right" label="Next body" onClick={() => selectNext(1)} />
        </div>
        {body && <Inspector client={client} body={body} report={report} />}
        <Button onClick={() => download(client, `history.csv${body ? `?body=${selected}` : ""}`, "csv").catch(report)}>
          {body ? "Export this body as CSV" : "Export the named bodies as CSV"}
        </Button>
      </section>
    </>
  );
}

/** While this is in use, the hand selects the body that it presses, and only a drag takes hold of it. */
function useSelection(room: RoomView): [BodyId | undefined, (id?: BodyId) => void] {
  const [selected, select] = useState<BodyId>();
  useEffect(() => {
    const mark: Decoration = (painting) => {
      const body = painting.frame.body(selected);
      if (!body) return;
      painting.context.setLineDash([5 * painting.pixel, 5 * painting.pixel]);
      ring(painting, body.position, boundingRadius(body.look.shape) + 6 * painting.pixel, "#fff", 1.5 * painting.pixel);
    };
    room.onSelect = select;
    room.renderer.decorations.add(mark);
    return () => {
      room.onSelect = undefined;
      room.renderer.decorations.delete(mark);
    };
  }, [room, selected]);
  return [selected, select];
}
