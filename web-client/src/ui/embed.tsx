import { useState } from "preact/hooks";
import { sceneOf } from "../motion/interpolated-frame.ts";
import type { RoomView } from "../room-view.ts";
import { MatchBanner, Scoreboard } from "./game/scoreboard.tsx";
import { useLiveClient, useProblem } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { Announcement, ConnectionNotice, LoadNotice, ProblemNotice, SpeedNotice } from "./notices.tsx";
import { RoomCanvas, ZoomButton } from "./room-canvas.tsx";
import { SceneControls } from "./scene-controls.tsx";
import { TouchControls } from "./steering-buttons.tsx";

/** A room embedded by element or by iframe: the canvas, a hint, and a link to the full viewer. */
export function Embed({ room, watch }: { room: RoomView; watch: boolean }) {
  const { client } = room;
  useLiveClient(client);
  const [problem, report] = useProblem(client);
  const [wasTouched, setTouched] = useState(false);
  const scene = client.frame && sceneOf(client.frame.props);
  const title = scene?.title || "Ballroom";
  const plays = !watch && !client.refusal && client.may("play");
  return (
    <div class="embed" onPointerDown={() => setTouched(true)}>
      <RoomCanvas room={room} title={title} hint={scene?.hint} inert={!plays} />
      <ZoomButton room={room} offersFill={false} />
      <MatchBanner client={client} inert={!plays} />
      <div class="notices">
        <Scoreboard client={client} inert={!plays} />
        {plays && <SceneControls client={client} report={report} />}
        {plays && !wasTouched && (
          <p class="hint" dir="auto">
            <span>{scene?.hint}</span>
          </p>
        )}
        <Announcement client={client} />
        <SpeedNotice client={client} />
        <LoadNotice client={client} />
        <ConnectionNotice client={client} remedy={["Try again", () => client.open()]} />
        <ProblemNotice problem={problem} />
      </div>
      {plays && <TouchControls client={client} steering={room.steering} />}
      {scene && !client.refusal && (
        <a
          class="open-link card"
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
