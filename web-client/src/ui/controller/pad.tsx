import { useRef, useState } from "preact/hooks";
import type { ControllerHandle } from "../../controller-handle.ts";
import { add, type Point, subtract } from "../../geometry.ts";
import { useSignal } from "../hooks.ts";

/** A flick carries on past where the finger lifts, for as far as it would travel in this many milliseconds. */
const CARRY_MS = 120;
const MAX_BURSTS_SHOWN = 12;

interface PadProps {
  controller: ControllerHandle;
  color: string;
  caption: string;
  /** With no point, the room aims. */
  launch(at?: Point): void;
}

/** A small map of the sky. A tap aims at a point, a flick throws towards one, and everyone's bursts show as rings. */
export function Pad({ controller, color, caption, launch }: PadProps) {
  const press = useRef<{ at: Point; time: number }>(undefined);
  const [aim, setAim] = useState<Point>();
  const [bursts, setBursts] = useState<{ at: Point; key: number }[]>([]);
  useSignal(controller.client.events, (event) => {
    if (event.event !== "burst") return;
    setBursts((old) => [...old, { at: event.at, key: (old.at(-1)?.key ?? 0) + 1 }].slice(-MAX_BURSTS_SHOWN));
  });

  function lift({ clientX, clientY, timeStamp }: PointerEvent): void {
    if (!press.current) return;
    const end: Point = [clientX, clientY];
    const carry = Math.min(1, CARRY_MS / (timeStamp - press.current.time || 1));
    const at = controller.toSky(add(end, subtract(end, press.current.at), carry));
    press.current = undefined;
    setAim(at);
    launch(at);
  }

  const [width, height] = controller.size;
  const placed = ([x, y]: Point) => ({ left: `${(100 * x) / width}%`, bottom: `${(100 * y) / height}%` });
  return (
    <button
      ref={(pad) => void Object.assign(controller, { pad })}
      type="button"
      class="pad"
      onPointerDown={({ currentTarget, pointerId, clientX, clientY, timeStamp }) => {
        currentTarget.setPointerCapture(pointerId);
        press.current = { at: [clientX, clientY], time: timeStamp };
      }}
      onPointerUp={lift}
      // A click with no count comes from the keyboard or a screen reader.
      onClick={({ detail }) => detail === 0 && launch()}
    >
      {bursts.map(({ at, key }) => (
        <span key={key} class="burst" style={placed(at)} />
      ))}
      {aim && <span key={String(aim)} class="aim" style={{ ...placed(aim), color }} />}
      <span class="caption">{caption}</span>
    </button>
  );
}
