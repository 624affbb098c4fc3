import { useRef, useState } from "preact/hooks";
import type { RoomView } from "../room-view.ts";
import { useInterval, useSignal } from "./hooks.ts";

/** Network, frame rate and server figures, updated once a second. */
export function Readout({ room }: { room: RoomView }) {
  const { client } = room;
  const [roundTrip, setRoundTrip] = useState<number>();
  const [rates, setRates] = useState<{ frames: number; kilobytes: number }>();
  const since = useRef({ at: performance.now(), frames: 0, bytes: client.bytesReceived });
  useSignal(room.drawn, () => since.current.frames++);
  useInterval(() => {
    const now = performance.now();
    const { at, frames, bytes } = since.current;
    const seconds = (now - at) / 1000;
    if (seconds > 0.5)
      setRates({ frames: frames / seconds, kilobytes: (client.bytesReceived - bytes) / 1000 / seconds });
    since.current = { at: now, frames: 0, bytes: client.bytesReceived };
    client.request({ type: "ping" }).then(
      () => setRoundTrip(performance.now() - now),
      () => setRoundTrip(undefined),
    );
  }, 1000);
  const figures: [string, number | undefined, number, string][] = [
    ["Round trip", roundTrip, 0, "ms"],
    ["Frame rate", rates?.frames, 0, "fps"],
    ["Tick time", client.heartbeat?.tick_ms, 2, "ms"],
    ["Bandwidth", rates?.kilobytes, 1, "KB/s"],
  ];
  return (
    <dl class="readout card">
      {figures.map(([name, value, digits, unit]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{`${value?.toFixed(digits) ?? "–"} ${unit}`}</dd>
        </div>
      ))}
    </dl>
  );
}
