import type { Measures } from "../../generated/protocol.ts";
import type { RoomView } from "../../room-view.ts";
import type { Report } from "../hooks.ts";
import { IconButton } from "../widgets.tsx";
import { BodyInspector, JointInspector, showsNames } from "./inspector.tsx";
import { NOTHING, type Selected, sizeOf } from "./selection.ts";

interface SelectedPartProps {
  room: RoomView;
  selected: Selected;
  select(selected: Selected): void;
  wasRemoved: boolean;
  /** Those of the selected body or joint, if it is just one. */
  measures?: Measures;
  isBuilding: boolean;
  report: Report;
}

/** Says what is selected, and shows its figures. */
export function SelectedPart({ room, selected, select, wasRemoved, measures, ...rest }: SelectedPartProps) {
  const { client } = room;
  const { body, joint } = measures ?? {};
  const look = room.drawnFrame?.body(body?.state.id)?.look;

  function caption(): string {
    const name = showsNames(client) && (body?.state.name ?? joint?.joint.name);
    if (body) return name || `Body ${body.state.id}`;
    if (joint) return name || joint.joint.kind.replace(/./, (first) => first.toUpperCase());
    if (sizeOf(selected) > 1) return `${sizeOf(selected)} parts`;
    return wasRemoved ? "What you selected has been removed." : "Tap a body to select it";
  }

  function selectNext(step: number): void {
    const { ids = [], looks = [] } = client.frame ?? {};
    const moving = [...ids].filter((_, index) => !looks[index].fixed);
    const next = moving.at((moving.indexOf(selected.bodies[0]) + step) % moving.length);
    if (next === undefined) return;
    select({ ...NOTHING, bodies: [next] });
    room.follower.followBriefly(next, performance.now());
  }

  return (
    <section>
      <div class="row selection">
        <bdi aria-live="polite">{caption()}</bdi>
        <IconButton icon="left" label="Previous body" onClick={() => selectNext(-1)} />
        <IconButton icon="right" label="Next body" onClick={() => selectNext(1)} />
      </div>
      {body && look && <BodyInspector key={body.state.id} client={client} body={body} look={look} {...rest} />}
      {joint && <JointInspector key={joint.id} client={client} measures={joint} {...rest} />}
    </section>
  );
}
