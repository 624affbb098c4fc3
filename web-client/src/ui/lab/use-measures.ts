import { useMemo, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import type { BodyId, Measures, PropId, Sample, Samples } from "../../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../../geometry.ts";
import { readRoom } from "../files.ts";
import { useInterval, useSignal } from "../hooks.ts";
import { between, merged } from "./history.ts";

const MEASURE_MS = 66;
/** The least time from one replay of the past to the next, and the same after one has failed. */
const REPLAY_GAP_MS = 300;
const RETRY_MS = 10_000;

export interface Readings {
  now?: Measures;
  /** The world's tick. */
  tick: number;
  /** Those of the last `seconds`, oldest first. */
  samples: Sample[];
  /** Why the past is missing, if it is. */
  problem?: string;
}

/**
 * The server's figures for the room and one body or joint. New samples come over the socket. Whatever is missing from the last
 * `seconds`, as for a newcomer or after a rewind, the server replays from its recording.
 */
export function useMeasures(
  client: Client,
  id: BodyId | undefined,
  joint: PropId | undefined,
  seconds: number,
): Readings {
  const [now, setNow] = useState<Measures>();
  // Another body, or another connection, starts afresh.
  const past = useMemo<{ known?: Samples; problem?: string; nextReplay: number }>(
    () => ({ nextReplay: 0 }),
    [id, client.welcome],
  );
  const ticks = seconds * TICKS_PER_SECOND;

  async function replay(): Promise<void> {
    past.nextReplay = Number.POSITIVE_INFINITY;
    try {
      const reply = await readRoom(client, `samples?seconds=${seconds}${id === undefined ? "" : `&body=${id}`}`);
      const found: Samples = await reply.json();
      if (found.branch === past.known?.branch) past.known = merged(past.known, found);
      Object.assign(past, { problem: undefined, nextReplay: performance.now() + REPLAY_GAP_MS });
    } catch (error) {
      Object.assign(past, { problem: (error as Error).message, nextReplay: performance.now() + RETRY_MS });
    }
  }

  useInterval(() => client.send({ type: "measure", id, joint, after: past.known?.until ?? 0 }), MEASURE_MS);
  useSignal(client.measures, (measures) => {
    // An answer that was on its way when the selection changed is about another body.
    if (!measures.samples || measures.body?.state.id !== id) return;
    past.known = merged(past.known, measures.samples);
    if (past.known.after <= Math.max(0, measures.samples.until - ticks)) past.problem = undefined;
    else if (seconds > 0 && performance.now() >= past.nextReplay) void replay();
    setNow(measures);
  });

  const tick = now?.samples?.until ?? 0;
  const isCurrent = now?.body?.state.id === id && now?.joint?.id === joint;
  return {
    now: isCurrent ? now : now && { totals: now.totals },
    tick,
    samples: past.known ? between(past.known, tick - ticks, tick) : [],
    problem: past.problem,
  };
}
