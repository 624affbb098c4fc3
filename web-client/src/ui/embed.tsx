import { useState } from "preact/hooks";
import { stageOf } from "../motion/picture.ts";
import type { Room } from "../room.ts";
import { useLiveClient, useProblem } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { ConnectionNotice, PaceNotice, ProblemNotice } from "./notices.tsx";
import { SceneControls } from "./scene-controls.tsx";
import { Stage } from "./stage.tsx";
import { TouchControls } from "./touch-controls.tsx";

/** A room as another page shows it, by element or by iframe: the picture, a hint, and a way to the whole viewer. */
export function Embed({ room, watch }: { room: Room; watch: boolean }) {
  const { client } = room;
  useLiveClient(client);
  const [problem] = useProblem(client);
  const [wasTouched, setTouched] = useState(false);
  const stage = client.frame && stageOf(client.frame.props);
  const title = stage?.title || "Ballroom";
  const plays = !watch && !client.refusal && client.may("play");
  return (
    <div class="embed" onPointerDown={() => setTouched(true)}>
      <Stage room={room} title={title} hint={stage?.hint} inert={!plays} />
      <div class="notices">
        {plays && <SceneControls client={client} />}
        {plays && !wasTouched && (
          <p class="hint" dir="auto">
            <span>{stage?.hint}</span>
          </p>
        )}
        <PaceNotice client={client} />
        <ConnectionNotice client={client} way={["Try again", () => client.open()]} />
        <ProblemNotice problem={problem} />
      </div>
      {plays && <TouchControls controls={room.controls} />}
      {stage && !client.refusal && (
        <a
          class="way-in card"
          href={client.address.page}
          target="_blank"
          rel="noopener"
          title="Open this room in a new tab"
        >
          <Icon name="open" />
          <bdi>{title}</bdi>
        </a>
      )}
    </div>
  );
}

export function NoRoom() {
  return (
    <div class="embed">
      <p class="refusal card" role="alert">
        This room has no address. Set its src to a link from Share.
      </p>
    </div>
  );
}
