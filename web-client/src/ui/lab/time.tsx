import { useRef } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import type { RoomStatus } from "../../generated/protocol.ts";
import type { Report } from "../hooks.ts";
import { Choice, IconButton, Slider } from "../widgets.tsx";

const STOPS_PER_SECOND = 20;
const HEARTBEAT_LAG_MS = 2000;

interface TimeProps {
  client: Client;
  room: RoomStatus;
  report: Report;
  hasScrubber: boolean;
}

/** Pause, step, slow motion and the scrubber, for everyone in the room. */
export function Time({ client, room, report, hasScrubber }: TimeProps) {
  const { rewindable = 0, rewound = 0 } = client.heartbeat ?? {};
  /** A rewind is relative, and a heartbeat may be a second old, so the scrubber counts for itself while it is used. */
  const scrub = useRef({ sent: 0, wanted: 0, busy: false, lastUsed: Number.NEGATIVE_INFINITY }).current;

  async function scrubTo(seconds: number): Promise<void> {
    if (!room.paused) {
      client.send({ type: "pause" });
      if (!scrub.busy) scrub.sent = 0;
    } else if (performance.now() - scrub.lastUsed > HEARTBEAT_LAG_MS) scrub.sent = -rewound;
    Object.assign(scrub, { wanted: seconds, lastUsed: performance.now() });
    if (scrub.busy) return;
    scrub.busy = true;
    // One rewind at a time, since each replays part of the past.
    while (scrub.sent !== scrub.wanted) {
      const back = scrub.sent - scrub.wanted;
      scrub.sent = scrub.wanted;
      await client.request({ type: "rewind", seconds: back }).catch(report);
    }
    scrub.busy = false;
  }

  function playOn(type: "resume" | "step"): void {
    scrub.sent = 0;
    client.send({ type });
  }

  return (
    <>
      <div class="row">
        {room.paused ? (
          <IconButton icon="play" label="Play" onClick={() => playOn("resume")} />
        ) : (
          <IconButton icon="pause" label="Pause" onClick={() => client.send({ type: "pause" })} />
        )}
        <IconButton icon="step" label="Step" onClick={() => playOn("step")} />
        <Choice
          label="Speed"
          value={Number(room.speed.toFixed(2))}
          onChange={(factor) => client.send({ type: "speed", factor })}
          options={[
            [0.1, "0.1×"],
            [0.25, "¼×"],
            [0.5, "½×"],
            [1, "1×"],
          ]}
        />
      </div>
      {hasScrubber && (
        <Slider
          label="Rewind"
          unit="s"
          min={-Math.floor((rewindable + rewound) * STOPS_PER_SECOND) / STOPS_PER_SECOND}
          max={0}
          step={1 / STOPS_PER_SECOND}
          value={room.paused ? -rewound : 0}
          onChange={scrubTo}
        />
      )}
    </>
  );
}
