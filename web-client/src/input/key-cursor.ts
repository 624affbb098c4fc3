import { add, clamp, type Point } from "../geometry.ts";
import { dot, ring } from "../paint/painting.ts";
import type { Decoration } from "../paint/renderer.ts";
import { Press } from "./press.ts";
import { isForPage } from "./steering.ts";
import type { InputTarget } from "./target.ts";

/** CSS pixels. */
const STEP = 16;
const SLOP = 16;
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
export class KeyCursor {
  private readonly room: InputTarget;
  private at?: Point;
  private press?: Press;
  private readonly decoration: Decoration = (painting) => {
    if (!this.at) return;
    ring(painting, this.at, 11 * painting.pixel, "#fff", 2 * painting.pixel);
    dot(painting, this.at, 2 * painting.pixel, "#fff");
  };

  /** In someone else's page, a reader who has only clicked on the room still expects the arrows to scroll. */
  constructor(room: InputTarget, followsClicks: boolean) {
    const { canvas } = room;
    let wasClicked = false;
    this.room = room;
    canvas.tabIndex = 0;
    canvas.addEventListener("keydown", (event) => (followsClicks || !wasClicked) && this.keyDown(event));
    canvas.addEventListener("keyup", (event) => this.keyUp(event));
    canvas.addEventListener("blur", () => {
      wasClicked = false;
      this.hide();
    });
    canvas.addEventListener("pointerdown", () => {
      wasClicked = true;
      this.hide();
    });
  }

  hide(): void {
    this.press?.cancel();
    this.press = this.at = undefined;
    this.room.renderer.decorations.delete(this.decoration);
  }

  private keyDown(event: KeyboardEvent): void {
    if (isForPage(event)) return;
    const { room } = this;
    const { camera, decorations } = room.renderer;
    const at = this.at ?? camera.toWorld([camera.width / 2, camera.height / 2]);
    const direction = (event.shiftKey || room.steering.available.length === 0) && DIRECTIONS[event.code];
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (direction) {
      const [x, y] = add(at, direction, STEP / camera.scale);
      this.at = [clamp(x, 0, camera.worldSize[0]), clamp(y, 0, camera.worldSize[1])];
      camera.move(camera.toCanvas(this.at), camera.toCanvas(at), 1);
      if (this.press) this.press.move(this.at, event.timeStamp);
      else room.outbox.hover(this.at);
    } else if (event.key === "Enter") {
      this.at = at;
      this.press ??= new Press(room, 0, at, event.timeStamp, SLOP);
    } else if (zoom) camera.move(camera.toCanvas(at), camera.toCanvas(at), zoom);
    else return;
    decorations.add(this.decoration);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  private keyUp(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    this.press?.end(event.timeStamp);
    this.press = undefined;
  }
}
