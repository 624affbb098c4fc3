import { MAX_SPEED } from "../generated/constants.ts";
import { add, distance, type Point, subtract } from "../geometry.ts";
import type { Decoration } from "../paint/renderer.ts";
import { pick } from "./pick.ts";
import type { InputTarget } from "./target.ts";
import { handTool } from "./tools/hand.ts";
import type { Gesture } from "./tools/tool.ts";

/** A press that is shorter than this, and strays fewer CSS pixels than that, is a tap. */
const TAP_MS = 300;
const TAP_SLOP = 7;
/** A flick's speed is that of its last moments. A pointer that has rested this long throws nothing. */
const FLICK_MS = 90;
/** The two fingers of a pinch land within this time of each other. */
const PINCH_MS = 150;

/** One finger, button or key from going down to coming up, played through the room's tool. */
export class Press {
  /** Which of this player's hands it is. */
  readonly pointer: number;
  private readonly room: InputTarget;
  private readonly gesture?: Gesture;
  private readonly start: { at: Point; time: number };
  private samples: { at: Point; time: number }[];
  /** Whether it has moved too far to be a tap. */
  hasStrayed = false;
  /** Moves that the gesture has not been given yet. */
  private readonly heldMoves: Point[] = [];
  private readonly decoration: Decoration = (painting) => this.gesture?.paint?.(painting);

  /** `slop` is how many CSS pixels the press may miss a body by. */
  constructor(room: InputTarget, pointer: number, at: Point, time: number, slop: number) {
    const margin = slop / room.renderer.camera.scale;
    this.room = room;
    this.pointer = pointer;
    this.start = { at, time };
    this.samples = [this.start];
    const bodyAt = (point: Point) => room.drawnFrame && pick(room.drawnFrame, point, margin);
    const selected = room.onSelect && room.tool === handTool && bodyAt(at);
    if (selected) room.onSelect?.(selected.id);
    const isAllowed = room.tool.onlyLooks || room.client.may("play");
    this.gesture = isAllowed ? room.tool({ room, pointer, at, pick: bodyAt }) : undefined;
    room.renderer.decorations.add(this.decoration);
  }

  /** Whether it has hold of anything. A press that holds nothing may turn out to be half of a pinch. */
  get isHolding(): boolean {
    return this.gesture?.isHolding?.() ?? false;
  }

  move(at: Point, time: number): void {
    this.hasStrayed ||= distance(at, this.start.at) * this.room.renderer.camera.scale > TAP_SLOP;
    // One sample from before the flick is kept, so that a slow screen still gives two.
    this.samples = this.samples.filter((_, i, all) => time - (all[i + 1]?.time ?? time) < FLICK_MS);
    this.samples.push({ at, time });
    this.heldMoves.push(at);
    if (!this.gesture?.waitsForDrag || (this.hasStrayed && time - this.start.time > PINCH_MS)) this.deliverMoves();
  }

  end(time: number): void {
    if (this.hasStrayed) this.deliverMoves();
    const [first, last] = [this.samples[0], this.samples[this.samples.length - 1]];
    const isFlick = time - last.time < FLICK_MS && last.time > first.time;
    const perSecond = isFlick ? 1000 / Math.min(last.time - first.time, 2 * FLICK_MS) : 0;
    // The server refuses a faster throw, and would go on holding the body.
    const scale = Math.min(perSecond, (0.999 * MAX_SPEED) / distance(first.at, last.at));
    const velocity = add([0, 0], subtract(last.at, first.at), scale);
    this.room.renderer.decorations.delete(this.decoration);
    this.gesture?.end?.({ at: last.at, velocity, isTap: !this.hasStrayed && time - this.start.time < TAP_MS });
  }

  cancel(): void {
    this.room.renderer.decorations.delete(this.decoration);
    this.gesture?.cancel?.();
  }

  private deliverMoves(): void {
    for (const at of this.heldMoves.splice(0)) this.gesture?.move?.(at);
  }
}
