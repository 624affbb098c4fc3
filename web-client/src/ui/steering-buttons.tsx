import type { Key } from "../generated/protocol.ts";
import type { Steering } from "../input/steering.ts";
import { Icon } from "./icons.tsx";

const LABELS: Record<Key, string> = { left: "Left", right: "Right", up: "Up", down: "Down", action: "Action" };

/** A button for each control that the scene uses. The style sheet shows them only on a touch screen. */
export function SteeringButtons({ steering }: { steering: Steering }) {
  const keys = steering.available;
  if (keys.length === 0) return null;
  return (
    <fieldset class="steering" aria-label="Steering">
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          class={`card ${key}`}
          aria-label={LABELS[key]}
          onPointerDown={({ currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            steering.press(`pointer ${pointerId}`, key);
          }}
          onLostPointerCapture={({ pointerId }) => steering.release(`pointer ${pointerId}`)}
          onContextMenu={(event) => event.preventDefault()}
        >
          <Icon name={key} />
        </button>
      ))}
    </fieldset>
  );
}
