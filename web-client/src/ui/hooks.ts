import { useCallback, useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import type { Signal } from "../client/signal.ts";
import { throttled } from "../throttled.ts";

/** A function that keeps its identity, and calls whichever `action` the last render gave. */
function useLatest<Arguments extends unknown[]>(action: (...given: Arguments) => void): (...given: Arguments) => void {
  const latest = useRef(action);
  latest.current = action;
  return useCallback((...given) => latest.current(...given), []);
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useLatest(listener);
  useEffect(() => {
    addEventListener(name, latest);
    return () => removeEventListener(name, latest);
  }, [name, latest]);
}

/** Calls the latest `listener` whenever the signal fires. */
export function useSignal<T>(signal: Signal<T>, listener: (value: T) => void): void {
  const latest = useLatest(listener);
  useLayoutEffect(() => signal.listen(latest), [signal, latest]);
}

/** The least time between renders caused by the room's props, some of which change on every tick. */
const PROPS_REFRESH_MS = 100;

/** Renders again when the client's state, or the room's props, have changed. */
export function useLiveClient(client: Client): void {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  useSignal(client.changed, render);
  const renderSoon = useThrottled(render, PROPS_REFRESH_MS);
  const shown = client.frame?.props;
  useSignal(client.frames, ({ props }) => props !== shown && renderSoon());
}

const PROBLEM_MS = 7000;

/** Shows the visitor something that went wrong. */
export type Report = (problem: { message: string }) => void;

/** The latest thing that went wrong, for long enough to read: a refused command, or whatever is reported. */
export function useProblem(client: Client) {
  const [problem, report] = useTemporary<{ message: string }>(PROBLEM_MS);
  // The server's reason for refusing a drawn outline names its corners by number, which helps only a programmer.
  useSignal(client.errors, (refusal) =>
    report(
      /^body\.shape\.(polygon|chain): /.test(refusal.message) ? { message: "Try drawing a simpler shape." } : refusal,
    ),
  );
  useSignal(client.undelivered, () => report({ message: "The connection was down. Try that again in a moment." }));
  return [problem, report] as const;
}

/** Calls the latest `action` now and then at every interval. */
export function useInterval(action: () => void, milliseconds: number): void {
  const latest = useLatest(action);
  useEffect(() => {
    latest();
    const timer = setInterval(latest, milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds, latest]);
}

/** State that resets to undefined some time after it was last set. */
export function useTemporary<T>(milliseconds: number): [T | undefined, (value: T) => void] {
  const [shown, show] = useState<{ value: T }>();
  useEffect(() => {
    const timer = shown && setTimeout(show, milliseconds, undefined);
    return () => clearTimeout(timer);
  }, [shown, milliseconds]);
  return [shown?.value, (value) => show({ value })];
}

/** Passes on the first value at once, and after it only the latest of each interval. */
export function useThrottled<T>(action: (value: T) => void, milliseconds: number): (value: T) => void {
  const latest = useLatest(action);
  return useMemo(() => throttled(latest, milliseconds), [latest, milliseconds]);
}
