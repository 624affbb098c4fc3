import type { Client } from "../client/client.ts";
import type { Command } from "../generated/protocol.ts";
import { type Point, TICKS_PER_SECOND } from "../geometry.ts";
import { throttled } from "../throttled.ts";

/** Sends input in order, but no more than one move per pointer per tick, however fast the screen reports them. */
export class Outbox {
  private readonly client: Client;
  private readonly moves = new Map<number, Command>();
  private readonly flushSoon = throttled(() => this.flush(), 1000 / TICKS_PER_SECOND);

  constructor(client: Client) {
    this.client = client;
  }

  send(command: Command): number {
    this.flush();
    return this.client.send(command);
  }

  drag(pointer: number, to: Point): void {
    this.moves.set(pointer, { type: "drag", to, pointer });
    this.flushSoon();
  }

  hover(at: Point): void {
    if (!this.client.may("play")) return;
    this.moves.set(0, { type: "point", at });
    this.flushSoon();
  }

  private flush(): void {
    for (const command of this.moves.values()) this.client.send(command);
    this.moves.clear();
  }
}
