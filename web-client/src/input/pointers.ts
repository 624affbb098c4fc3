import { add, clamp, distance, lerpPoint, type Point } from "../geometry.ts";
import { canBeHeld, isNearProp, pick } from "./pick.ts";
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
/** A body that is carried within this many CSS pixels of the viewport's side scrolls the view, at up to this speed. */
const EDGE_WIDTH = 40;
const EDGE_PIXELS_PER_MS = 0.5;

/** A pointer that is down. With no press, it is moving the camera. */
interface ActivePointer {
  onCanvas: Point;
  press?: Press;
  /** It is a finger on empty space, so a drag pans a zoomed view. */
  mayPan?: boolean;
}

/** Cancels a pointer's press, so that it moves the camera from now on. */
function cancelPress(pointer: ActivePointer): void {
  pointer.press?.cancel();
  pointer.press = undefined;
}

/** Turns mouse, pen and touch into presses of the room's tool, and into pan and zoom. */
export class Pointers {
  private readonly room: InputTarget;
  private readonly active = new Map<number, ActivePointer>();
  private lastScroll = 0;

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

  get isActive(): boolean {
    return this.active.size > 0;
  }

  /** Scrolls a zoomed view while something is carried to its side. It is called for each frame. */
  scrollAtEdges(now: number): void {
    const { camera } = this.room.renderer;
    const elapsed = Math.min(now - this.lastScroll, 100);
    this.lastScroll = now;
    for (const { onCanvas, press } of this.active.values()) {
      const { left, right } = camera.viewport;
      const depth = onCanvas[0] - clamp(onCanvas[0], left + EDGE_WIDTH, right - EDGE_WIDTH);
      if (depth === 0 || !press?.hasStrayed || !press.isHolding) continue;
      const [before] = camera.centre;
      const pixels = clamp(depth / EDGE_WIDTH, -1, 1) * EDGE_PIXELS_PER_MS * elapsed;
      camera.lookAt(add(camera.centre, [pixels / camera.scale, 0]));
      if (camera.centre[0] !== before) press.move(camera.toWorld(onCanvas), now);
    }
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
    const isOnBody = this.canHoldAt(at, slop);
    // More fingers make a pinch, unless one of them is on something.
    if (others.length > 0 && (!isOnBody || room.onSelect) && !others.some(({ press }) => press?.isHolding)) {
      others.forEach(cancelPress);
      return;
    }
    current.mayPan = event.pointerType === "touch" && !isOnBody && this.isEmptyAt(at, slop);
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
    current.press?.move(at, event.timeStamp);
    if (current.mayPan && current.press?.hasStrayed && !current.press.isHolding) cancelPress(current);
    if (!current.press) this.moveCamera(current, onCanvas);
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

  /** Whether the hand would do nothing with a drag from here, in a view that can pan. */
  private isEmptyAt(at: Point, slop: number): boolean {
    const { drawnFrame: frame, renderer, tool, client } = this.room;
    if (!frame || renderer.camera.zoom === 1 || tool !== handTool) return false;
    return !client.may("play") || !isNearProp(frame, at, (2 * slop) / renderer.camera.scale);
  }

  private forget(pointerId: number): Press | undefined {
    const press = this.active.get(pointerId)?.press;
    this.active.delete(pointerId);
    return press;
  }
}
