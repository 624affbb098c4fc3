import type { Client } from "../client/client.ts";
import type { Command } from "../generated/protocol.ts";
import { TICKS_PER_SECOND } from "../geometry.ts";

/** Sends input in order, but no more than one move per pointer per tick, however fast the screen reports them. */
export class Outbox {
  private readonly client: Client;
  private readonly moves = new Map<number, Command>();
  private resting = false;

  constructor(client: Client) {
    this.client = client;
  }

  send(command: Command): number {
    this.flush();
    return this.client.send(command);
  }

  /** Sends a command that the same pointer's next move would make pointless. */
  move(pointer: number, command: Command): void {
    this.moves.set(pointer, command);
    if (!this.resting) this.flushAndRest();
  }

  private flushAndRest(): void {
    this.resting = this.moves.size > 0;
    if (this.resting) setTimeout(() => this.flushAndRest(), 1000 / TICKS_PER_SECOND);
    this.flush();
  }

  private flush(): void {
    for (const command of this.moves.values()) this.client.send(command);
    this.moves.clear();
  }
}
