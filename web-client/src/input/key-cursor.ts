import { add, clamp, type Point } from "../geometry.ts";
import { dot, type Painting, ring } from "../paint/painting.ts";
import type { Room } from "../room.ts";
import { isForThePage } from "./controls.ts";
import { Press } from "./press.ts";

/** CSS pixels. */
const STEP = 16;
const REACH = 16;
const ZOOM_STEP = 1.4;
const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export const KEY_CURSOR_HELP =
  "Arrow keys move a pointer, with Shift where they also steer. Enter presses. Plus and minus zoom.";

/** A pointer for people with no mouse, so that every tool works from the keyboard while the canvas has the focus. */
export function listenToKeyCursor(room: Room, signal: AbortSignal): void {
  const { canvas, renderer } = room;
  const { camera } = renderer;
  let cursor: Point | undefined;
  let press: Press | undefined;

  function paint(painting: Painting): void {
    if (!cursor) return;
    ring(painting, cursor, 11 * painting.pixel, "#fff", 2 * painting.pixel);
    dot(painting, cursor, 2 * painting.pixel, "#fff");
  }

  function keyDown(event: KeyboardEvent): void {
    if (isForThePage(event)) return;
    const at = cursor ?? camera.toWorld([camera.width / 2, camera.height / 2]);
    const direction = (event.shiftKey || room.controls.available.length === 0) && DIRECTIONS[event.code];
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (direction) {
      const [x, y] = add(at, direction, STEP / camera.scale);
      cursor = [clamp(x, 0, camera.worldSize[0]), clamp(y, 0, camera.worldSize[1])];
      camera.move(camera.toCanvas(cursor), camera.toCanvas(at), 1);
      if (press) press.move(cursor, event.timeStamp);
      else if (room.client.may("play")) room.outbox.move(0, { type: "point", at: cursor });
    } else if (event.key === "Enter") {
      cursor = at;
      press ??= new Press(room, 0, at, event.timeStamp, REACH);
    } else if (zoom) camera.move(camera.toCanvas(at), camera.toCanvas(at), zoom);
    else return;
    renderer.decorations.add(paint);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function keyUp(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    press?.end(event.timeStamp);
    press = undefined;
  }

  function putAway(): void {
    press?.cancel();
    press = cursor = undefined;
    renderer.decorations.delete(paint);
  }

  canvas.tabIndex = 0;
  canvas.addEventListener("keydown", keyDown, { signal });
  canvas.addEventListener("keyup", keyUp, { signal });
  canvas.addEventListener("blur", putAway, { signal });
  canvas.addEventListener("pointerdown", putAway, { signal });
}
