import { distance, lerpPoint, type Point } from "../geometry.ts";
import { canBeHeld, pick } from "./pick.ts";
import { Press } from "./press.ts";
import type { InputTarget } from "./target.ts";
import { handTool } from "./tools/hand.ts";

/** CSS pixels by which a press may miss a body. */
const MOUSE_SLOP = 4;
const FINGER_SLOP = 16;
/** Pixels of scrolling that zoom by a factor of e. A trackpad's pinch arrives as much smaller scrolls. */
const WHEEL_PER_ZOOM = 500;
const PINCH_PER_ZOOM = 100;
const WHEEL_LINE_PIXELS = 30;

/** A pointer that is down. With no press, it is moving the camera. */
interface ActivePointer {
  onCanvas: Point;
  press?: Press;
}

/** Turns mouse, pen and touch into presses of the room's tool, and into pan and zoom. */
export class Pointers {
  private readonly room: InputTarget;
  private readonly active = new Map<number, ActivePointer>();

  /** Unless `wheelZooms`, the wheel is left to scroll the page, and zooms only with Ctrl or as a trackpad's pinch. */
  constructor(room: InputTarget, wheelZooms: boolean) {
    const { canvas } = room;
    this.room = room;
    canvas.style.touchAction = "none";
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.forget(event.pointerId)?.end(event.timeStamp));
    // Capture is also lost after a cancelled touch, and after a release, by when the press is already forgotten.
    canvas.addEventListener("lostpointercapture", (event) => this.forget(event.pointerId)?.cancel());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => (wheelZooms || event.ctrlKey) && this.wheel(event), { passive: false });
  }

  cancelAll(): void {
    for (const pointerId of this.active.keys()) this.forget(pointerId)?.cancel();
  }

  private down(event: PointerEvent): void {
    const { room } = this;
    room.canvas.setPointerCapture(event.pointerId);
    const current: ActivePointer = { onCanvas: room.onCanvas(event) };
    const others = [...this.active.values()];
    this.active.set(event.pointerId, current);
    if (event.button !== 0) return;
    const at = room.renderer.camera.toWorld(current.onCanvas);
    const slop = event.pointerType === "touch" ? FINGER_SLOP : MOUSE_SLOP;
    // A second finger makes a pinch, unless either finger is on something.
    if (others.length === 1 && !others[0].press?.isHolding && !this.canHoldAt(at, slop)) {
      others[0].press?.cancel();
      others[0].press = undefined;
      return;
    }
    let pointer = 0;
    while (others.some(({ press }) => press?.pointer === pointer)) pointer++;
    current.press = new Press(room, pointer, at, event.timeStamp, slop);
  }

  private move(event: PointerEvent): void {
    const { room } = this;
    const onCanvas = room.onCanvas(event);
    const at = room.renderer.camera.toWorld(onCanvas);
    const current = this.active.get(event.pointerId);
    if (!current) {
      room.outbox.hover(at);
      room.canvas.style.cursor = room.tool !== handTool ? "crosshair" : this.canHoldAt(at, MOUSE_SLOP) ? "grab" : "";
      return;
    }
    if (current.press) current.press.move(at, event.timeStamp);
    else this.moveCamera(current, onCanvas);
    if (!current.press || current.press.isHolding) room.canvas.style.cursor = "grabbing";
    current.onCanvas = onCanvas;
  }

  private moveCamera(current: ActivePointer, to: Point): void {
    const { camera } = this.room.renderer;
    const from = current.onCanvas;
    const other = [...this.active.values()].find((each) => each !== current && !each.press)?.onCanvas;
    if (!other) camera.move(from, to, 1);
    else
      camera.move(
        lerpPoint(from, other, 0.5),
        lerpPoint(to, other, 0.5),
        distance(to, other) / (distance(from, other) || 1),
      );
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const at = this.room.onCanvas(event);
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS);
    this.room.renderer.camera.move(at, at, Math.exp(-pixels / (event.ctrlKey ? PINCH_PER_ZOOM : WHEEL_PER_ZOOM)));
  }

  private canHoldAt(at: Point, slop: number): boolean {
    const { drawnFrame: frame, renderer, tool, client } = this.room;
    const body = frame && tool === handTool && client.may("play") && pick(frame, at, slop / renderer.camera.scale);
    return !!body && canBeHeld(body);
  }

  private forget(pointerId: number): Press | undefined {
    const press = this.active.get(pointerId)?.press;
    this.active.delete(pointerId);
    return press;
  }
}
