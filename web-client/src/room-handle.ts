import { Client, type ClientOptions } from "./client/client.ts";
import type { Signal } from "./client/signal.ts";
import type { Command, Done, Event } from "./generated/protocol.ts";
import type { Point } from "./geometry.ts";
import type { Pose } from "./snapshot/frame.ts";

/** How long a hidden room keeps its socket, so that a brief tab switch does not look like leaving. */
const GRACE_MS = 2000;

/** The API that a page's scripts use. It holds a socket only while someone can see it, or a script is using it. */
export abstract class RoomHandle {
  readonly client: Client;
  readonly events: Signal<Event>;
  protected isVisible = false;
  private pendingRequests = 0;
  private graceTimer?: ReturnType<typeof setTimeout>;

  constructor(url: string | URL, options: ClientOptions) {
    this.client = new Client(url, options);
    this.events = this.client.events;
  }

  /** The bodies as they were last drawn. */
  abstract bodies(): Pose[];

  /** Where a point in the world is, in client pixels. */
  abstract toScreen(point: Point): Point;

  /** Sends a command, connecting first if need be. A refusal comes through `client.errors`. */
  send(command: Command): void {
    this.whenLive(() => this.client.send(command)).catch((refusal) => this.client.errors.emit(refusal));
  }

  /** The same, with a promise of the server's answer. */
  request(command: Command): Promise<Done> {
    return this.whenLive(() => this.client.request(command));
  }

  /** Opens the socket when the room becomes visible, and closes it soon after it is hidden. */
  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    if (isVisible && this.client.status === "closed") this.client.open();
    this.closeIfIdle();
  }

  /** Leaves the room at once, until it is visible again. */
  close(): void {
    this.setVisible(false);
    clearTimeout(this.graceTimer);
    this.client.close();
  }

  /** Runs `action` once the client is live, and keeps the socket open until it has finished. */
  async whenLive<T>(action: () => T | Promise<T>): Promise<T> {
    clearTimeout(this.graceTimer);
    this.pendingRequests++;
    try {
      if (this.client.status !== "live") await this.client.ready();
      return await action();
    } finally {
      this.pendingRequests--;
      this.closeIfIdle();
    }
  }

  private closeIfIdle(): void {
    const { client } = this;
    clearTimeout(this.graceTimer);
    if (this.isVisible || this.pendingRequests > 0 || client.status === "closed") return;
    this.graceTimer = setTimeout(() => client.status === "refused" || client.close(), GRACE_MS);
  }
}
