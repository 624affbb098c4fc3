import { between, distance, type Point } from "../geometry.ts";
import type { Room } from "../room.ts";
import { canBeHeld, pick } from "./pick.ts";
import { Press } from "./press.ts";
import { handTool } from "./tools/hand.ts";

/** CSS pixels by which a press may miss a body. */
const MOUSE_REACH = 4;
const FINGER_REACH = 16;
/** Pixels of scrolling that zoom by a factor of e. A trackpad's pinch arrives as much smaller scrolls. */
const WHEEL_PER_ZOOM = 500;
const PINCH_PER_ZOOM = 100;
const WHEEL_LINE_PIXELS = 30;

/** A pointer that is down. With no press, it is moving the camera. */
interface Contact {
  onCanvas: Point;
  press?: Press;
}

/** Turns mouse, pen and touch into presses of the room's tool, and into pan and zoom. */
export class Pointers {
  private readonly room: Room;
  private readonly contacts = new Map<number, Contact>();

  /** Unless `wheelZooms`, the wheel is left to scroll the page, and zooms only with Ctrl or as a trackpad's pinch. */
  constructor(room: Room, wheelZooms: boolean) {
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
    for (const pointerId of this.contacts.keys()) this.forget(pointerId)?.cancel();
  }

  private down(event: PointerEvent): void {
    const { room } = this;
    room.canvas.setPointerCapture(event.pointerId);
    const contact: Contact = { onCanvas: room.onCanvas(event) };
    const others = [...this.contacts.values()];
    this.contacts.set(event.pointerId, contact);
    if (event.button !== 0) return;
    const at = room.renderer.camera.toWorld(contact.onCanvas);
    const reach = event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
    // A second finger makes a pinch, unless either finger is on something.
    if (others.length === 1 && !others[0].press?.isHolding && !this.canHoldAt(at, reach)) {
      others[0].press?.cancel();
      others[0].press = undefined;
      return;
    }
    let pointer = 0;
    while (others.some(({ press }) => press?.pointer === pointer)) pointer++;
    contact.press = new Press(room, pointer, at, event.timeStamp, reach);
  }

  private move(event: PointerEvent): void {
    const { room } = this;
    const onCanvas = room.onCanvas(event);
    const at = room.renderer.camera.toWorld(onCanvas);
    const contact = this.contacts.get(event.pointerId);
    if (!contact) {
      room.outbox.hover(at);
      room.canvas.style.cursor = room.tool !== handTool ? "crosshair" : this.canHoldAt(at, MOUSE_REACH) ? "grab" : "";
      return;
    }
    if (contact.press) contact.press.move(at, event.timeStamp);
    else this.moveCamera(contact, onCanvas);
    if (!contact.press || contact.press.isHolding) room.canvas.style.cursor = "grabbing";
    contact.onCanvas = onCanvas;
  }

  private moveCamera(contact: Contact, to: Point): void {
    const { camera } = this.room.renderer;
    const from = contact.onCanvas;
    const other = [...this.contacts.values()].find((each) => each !== contact && !each.press)?.onCanvas;
    if (!other) camera.move(from, to, 1);
    else
      camera.move(
        between(from, other, 0.5),
        between(to, other, 0.5),
        distance(to, other) / (distance(from, other) || 1),
      );
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const at = this.room.onCanvas(event);
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS);
    this.room.renderer.camera.move(at, at, Math.exp(-pixels / (event.ctrlKey ? PINCH_PER_ZOOM : WHEEL_PER_ZOOM)));
  }

  private canHoldAt(at: Point, reach: number): boolean {
    const { picture, renderer, tool, client } = this.room;
    const body = picture && tool === handTool && client.may("play") && pick(picture, at, reach / renderer.camera.scale);
    return !!body && canBeHeld(body);
  }

  private forget(pointerId: number): Press | undefined {
    const press = this.contacts.get(pointerId)?.press;
    this.contacts.delete(pointerId);
    return press;
  }
}
