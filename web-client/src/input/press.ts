import { add, distance, type Point, subtract } from "../geometry.ts";
import type { Decoration } from "../paint/renderer.ts";
import type { Room } from "../room.ts";
import { pick } from "./pick.ts";
import type { Stroke } from "./tools/tool.ts";

/** A press that is shorter than this, and strays fewer CSS pixels than that, is a tap. */
const TAP_MS = 300;
const TAP_SLOP = 7;
/** A flick's speed is that of its last moments. A pointer that has rested this long throws nothing. */
const FLICK_MS = 90;

/** One finger, button or key from going down to coming up, played through the room's tool. */
export class Press {
  /** Which of this player's hands it is. */
  readonly pointer: number;
  private readonly room: Room;
  private readonly stroke?: Stroke;
  private readonly start: { at: Point; time: number };
  private samples: { at: Point; time: number }[];
  private strayed = false;
  private readonly decoration: Decoration = (painting) => this.stroke?.paint?.(painting);

  /** `reach` is how many CSS pixels the press may miss a body by. */
  constructor(room: Room, pointer: number, at: Point, time: number, reach: number) {
    const margin = reach / room.renderer.camera.scale;
    this.room = room;
    this.pointer = pointer;
    this.start = { at, time };
    this.samples = [this.start];
    const bodyAt = (point: Point) => room.picture && pick(room.picture, point, margin);
    const pressed = bodyAt(at);
    if (pressed) room.onSelect?.(pressed.id);
    this.stroke = room.client.may("play") ? room.tool({ room, pointer, at, pick: bodyAt }) : undefined;
    room.renderer.decorations.add(this.decoration);
  }

  /** Whether it has hold of anything. A press that has none may turn out to be half of a pinch. */
  get isHolding(): boolean {
    return this.stroke?.isHolding?.() ?? false;
  }

  move(at: Point, time: number): void {
    this.strayed ||= distance(at, this.start.at) * this.room.renderer.camera.scale > TAP_SLOP;
    // One sample from before the flick is kept, so that a slow screen still gives two.
    this.samples = this.samples.filter((_, i, all) => time - (all[i + 1]?.time ?? time) < FLICK_MS);
    this.samples.push({ at, time });
    this.stroke?.move?.(at);
  }

  end(time: number): void {
    const [first, last] = [this.samples[0], this.samples[this.samples.length - 1]];
    const isFlick = time - last.time < FLICK_MS && last.time > first.time;
    const perSecond = isFlick ? 1000 / Math.min(last.time - first.time, 2 * FLICK_MS) : 0;
    const velocity = add([0, 0], subtract(last.at, first.at), perSecond);
    this.room.renderer.decorations.delete(this.decoration);
    this.stroke?.end?.({ at: last.at, velocity, isTap: !this.strayed && time - this.start.time < TAP_MS });
  }

  cancel(): void {
    this.room.renderer.decorations.delete(this.decoration);
    this.stroke?.cancel?.();
  }
}
