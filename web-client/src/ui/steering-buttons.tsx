import { useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import type { Key } from "../generated/protocol.ts";
import type { Steering } from "../input/steering.ts";
import { teamOf } from "./game/scoreboard.tsx";
import { Stick } from "./game/stick.tsx";
import { Icon } from "./icons.tsx";

const LABELS: Record<Key, string> = { left: "Left", right: "Right", up: "Up", down: "Down", action: "Action" };

/** What a touch screen steers with. A match that is seen from above needs diagonals, so it gets a stick. */
export function TouchControls({ client, steering }: { client: Client; steering: Steering }) {
  const needsStick = client.game && steering.available.includes("up") && steering.available.includes("down");
  return needsStick ? (
    <Stick steering={steering} color={teamOf(client)?.color} />
  ) : (
    <SteeringButtons steering={steering} />
  );
}

/** A button for each control that the scene uses. The style sheet shows them only on a touch screen. */
export function SteeringButtons({ steering }: { steering: Steering }) {
  const [down, setDown] = useState<Key[]>([]);
  const keys = steering.available;
  if (keys.length === 0) return null;

  /** A thumb holds the button that it is on, or the last one that it was on. */
  function slide(button: HTMLElement, { pointerId, clientX, clientY }: PointerEvent): void {
    const under = [...(button.parentElement?.children ?? [])].findIndex((each) => {
      const { left, right, top, bottom } = each.getBoundingClientRect();
      return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
    });
    if (under >= 0 && button.hasPointerCapture(pointerId)) hold(pointerId, keys[under]);
  }

  function hold(pointerId: number, key?: Key): void {
    if (key) steering.press(`pointer ${pointerId}`, key);
    else steering.release(`pointer ${pointerId}`);
    setDown(steering.down);
  }

  return (
    <fieldset class="steering" aria-label="Steering">
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          class={`card ${key} ${down.includes(key) && steering.down.includes(key) ? "held" : ""}`}
          aria-label={LABELS[key]}
          onPointerDown={({ currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            hold(pointerId, key);
          }}
          onPointerMove={(event) => slide(event.currentTarget, event)}
          onLostPointerCapture={({ pointerId }) => hold(pointerId)}
          onContextMenu={(event) => event.preventDefault()}
        >
          <Icon name={key} />
        </button>
      ))}
    </fieldset>
  );
}
