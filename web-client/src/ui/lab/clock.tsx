import { useState } from "preact/hooks";
import { TICKS_PER_SECOND } from "../../geometry.ts";

/** The room's own time, which follows pauses, slow motion and rewinds. A click makes it count from now. */
export function Clock({ tick }: { tick: number }) {
  const [zero, setZero] = useState<number>();
  return (
    <button
      type="button"
      class="button clock"
      title={zero === undefined ? "Count from now" : "Count from the room's start"}
      aria-pressed={zero !== undefined}
      onClick={() => setZero(zero === undefined ? tick : undefined)}
    >
      <small>{zero === undefined ? "Clock" : "Stopwatch"}</small>
      {`${((tick - (zero ?? 0)) / TICKS_PER_SECOND).toFixed(2)} s`}
    </button>
  );
}
