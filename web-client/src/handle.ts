import { Client, type ClientOptions } from "./client/client.ts";
import type { Signal } from "./client/signal.ts";
import type { Command, Done, Event } from "./generated/protocol.ts";
import type { Point } from "./geometry.ts";
import type { Pose } from "./snapshot/frame.ts";

/** A glance elsewhere keeps the socket, so that others do not see this player leave. */
const GRACE_MS = 2000;

/** A room as a page's scripts have it. It holds a socket only while someone can see it, or a script is using it. */
export abstract class RoomHandle {
  readonly client: Client;
  readonly events: Signal<Event>;
  protected isSeen = false;
  private unanswered = 0;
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

  /** Tells the handle whether anyone can see it. */
  setSeen(isSeen: boolean): void {
    this.isSeen = isSeen;
    if (isSeen && this.client.status === "closed") this.client.open();
    this.closeIfUnwanted();
  }

  /** Leaves the room at once, until it is next seen. */
  close(): void {
    this.setSeen(false);
    clearTimeout(this.graceTimer);
    this.client.close();
  }

  private async whenLive<T>(action: () => T | Promise<T>): Promise<T> {
    clearTimeout(this.graceTimer);
    this.unanswered++;
    try {
      if (this.client.status !== "live") await this.client.ready();
      return await action();
    } finally {
      this.unanswered--;
      this.closeIfUnwanted();
    }
  }

  private closeIfUnwanted(): void {
    const { client } = this;
    clearTimeout(this.graceTimer);
    if (this.isSeen || this.unanswered > 0 || client.status === "closed") return;
    this.graceTimer = setTimeout(() => client.status === "refused" || client.close(), GRACE_MS);
  }
}
