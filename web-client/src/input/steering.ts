import type { Client } from "../client/client.ts";
import { Signal } from "../client/signal.ts";
import type { Key } from "../generated/protocol.ts";
import { sceneOf } from "../motion/interpolated-frame.ts";

/** By position on the keyboard, so that AZERTY's ZQSD are QWERTY's WASD. */
const KEYS: Record<string, Key | undefined> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  KeyA: "left",
  KeyD: "right",
  KeyW: "up",
  KeyS: "down",
  Space: "action",
};

/** Whether a key belongs to the page: it is being typed, works a widget, or is part of a shortcut. */
export function isForPage(event: KeyboardEvent): boolean {
  const widgets = `input, textarea, select, dialog, [contenteditable]${event.code === "Space" ? ", button, a" : ""}`;
  const { target } = event;
  return event.ctrlKey || event.metaKey || event.altKey || (target instanceof Element && !!target.closest(widgets));
}

/** The steering controls that are held down, by keys or by buttons on the screen. */
export class Steering {
  /** The controls that are down, each time that the room is told. */
  readonly reported = new Signal<{ down: Key[]; seq: number }>();
  private readonly client: Client;
  /** By what holds each: a key's code, or a button. */
  private readonly held = new Map<string, Key>();

  /** `keyboard` is what must have the focus for keys to steer. */
  constructor(client: Client, keyboard: GlobalEventHandlers) {
    this.client = client;
    keyboard.addEventListener("keydown", (event) => this.keyDown(event));
    keyboard.addEventListener("keyup", (event) => this.release(event.code));
    // No key-up arrives once the focus has gone elsewhere.
    keyboard.addEventListener("blur", () => this.releaseAll());
    // After a break in the stream, the room may be on a server that never heard of the keys.
    client.frames.listen(({ keyframe }) => keyframe && this.held.size > 0 && this.report());
    // A controller has no frames, but a new welcome or scene comes with a new status.
    let { room } = client;
    client.changed.listen(() => {
      if (client.room !== room && !client.frame && this.held.size > 0) this.report();
      room = client.room;
    });
  }

  /** The controls that do something in this room. */
  get available(): Key[] {
    const { frame, room } = this.client;
    return (this.client.may("play") && (frame ? sceneOf(frame.props) : room)?.controls) || [];
  }

  /** The controls that are held down now. */
  get down(): Key[] {
    return [...new Set(this.held.values())];
  }

  /** Holds a control down, in place of any other that `holder` held. */
  press(holder: string, key: Key): void {
    if (this.held.get(holder) === key) return;
    this.held.set(holder, key);
    this.report();
  }

  release(holder: string): void {
    if (this.held.delete(holder)) this.report();
  }

  releaseAll(): void {
    for (const holder of this.held.keys()) this.release(holder);
  }

  private keyDown(event: KeyboardEvent): void {
    const key = KEYS[event.code];
    if (!key || !this.available.includes(key) || isForPage(event)) return;
    event.preventDefault();
    this.press(event.code, key);
  }

  private report(): void {
    const { client, down } = this;
    if (client.may("play")) this.reported.emit({ down, seq: client.send({ type: "keys", down }) });
  }
}
