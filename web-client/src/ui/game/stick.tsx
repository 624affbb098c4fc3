import { useEffect, useState } from "preact/hooks";
import type { Key } from "../../generated/protocol.ts";
import { add, type Point } from "../../geometry.ts";
import type { Steering } from "../../input/steering.ts";
import { Icon } from "../icons.tsx";

/** The fraction of the stick's radius within which it steers nowhere. */
const DEAD_ZONE = 0.25;
/** The sine of 22.5°. A direction that near an axis holds one arrow, and any other holds two. */
const DIAGONAL = 0.38;

/** A thumb stick that holds the arrows, and a button for the action key: whichever of them the scene uses. */
export function Stick({ steering, color }: { steering: Steering; color?: string }) {
  const [tilt, setTilt] = useState<Point>([0, 0]);
  const [isPressed, setPressed] = useState(false);
  const keys = steering.available;
  useEffect(() => () => steering.releaseAll(), [steering]);

  function lean([x, y]: Point): void {
    const length = Math.hypot(x, y);
    const hold = (holder: string, value: number, negative: Key, positive: Key) => {
      const key = value < 0 ? negative : positive;
      if (length > DEAD_ZONE && Math.abs(value) > DIAGONAL * length && keys.includes(key)) steering.press(holder, key);
      else steering.release(holder);
    };
    hold("stick x", x, "left", "right");
    hold("stick y", y, "up", "down");
    setTilt(add([0, 0], [x, y], 1 / Math.max(1, length)));
  }

  function follow(base: HTMLElement, { pointerId, clientX, clientY }: PointerEvent): void {
    const { left, top, width } = base.getBoundingClientRect();
    if (base.hasPointerCapture(pointerId))
      lean([(2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / width - 1]);
  }

  function press(isDown: boolean): void {
    if (isDown) steering.press("button", "action");
    else steering.release("button");
    setPressed(isDown);
  }

  return (
    <fieldset
      class="stick-and-button"
      aria-label="Steering"
      style={{ "--team": color }}
      onContextMenu={(event) => event.preventDefault()}
    >
      {keys.some((key) => key !== "action") && (
        <button
          type="button"
          class="stick"
          aria-label="Thumb stick"
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            follow(event.currentTarget, event);
          }}
          onPointerMove={(event) => follow(event.currentTarget, event)}
          onLostPointerCapture={() => lean([0, 0])}
        >
          <span style={{ translate: `${tilt[0] * 60}% ${tilt[1] * 60}%` }} />
        </button>
      )}
      {keys.includes("action") && (
        <button
          type="button"
          class={`fire ${isPressed ? "held" : ""}`}
          aria-label="Action"
          onPointerDown={({ currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            press(true);
          }}
          onLostPointerCapture={() => press(false)}
        >
          <Icon name="action" />
        </button>
      )}
    </fieldset>
  );
}
