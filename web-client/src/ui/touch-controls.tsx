import type { Key } from "../generated/protocol.ts";
import type { Controls } from "../input/controls.ts";
import { Icon } from "./icons.tsx";

const LABELS: Record<Key, string> = { left: "Left", right: "Right", up: "Up", down: "Down", action: "Action" };

/** A button for each control that the scene uses. The style sheet shows them only on a touch screen. */
export function TouchControls({ controls }: { controls: Controls }) {
  const keys = controls.available;
  if (keys.length === 0) return null;
  return (
    <fieldset class="touch-controls" aria-label="Steering">
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          class={`card ${key}`}
          aria-label={LABELS[key]}
          onPointerDown={({ currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            controls.press(`pointer ${pointerId}`, key);
          }}
          onLostPointerCapture={({ pointerId }) => controls.lift(`pointer ${pointerId}`)}
          onContextMenu={(event) => event.preventDefault()}
        >
          <Icon name={key} />
        </button>
      ))}
    </fieldset>
  );
}
