import { PROTOCOL_VERSION } from "../generated/constants.ts";
import type {
  Command,
  Done,
  Event,
  Game,
  Heartbeat,
  Measures,
  RoomStatus,
  ServerMessage,
  Snapshot,
  Welcome,
} from "../generated/protocol.ts";
import { SnapshotDecoder } from "../snapshot/decoder.ts";
import { type Frame, type Pose, posesIn } from "../snapshot/frame.ts";
import { RoomAddress } from "./address.ts";
import { Connection } from "./connection.ts";
import { newerServer, offline, Refusal } from "./refusal.ts";
import { Signal } from "./signal.ts";

/** Commands that get no reply, and commands that a reconnection repeats by itself. */
const UNCONFIRMED = new Set<Command["type"]>(["grab", "drag", "release", "point", "keys", "measure", "name", "host"]);

export interface ClientOptions {
  /** The name that others see. Without one, a client that only watches is not listed. */
  name?: string;
  hostKey?: string;
  /** The `resume` of an earlier welcome, to be that player again. */
  resume?: string;
  /** The `resume` of any welcome, to be another player of the same person, who owns the same things. */
  person?: string;
  /** `"none"` takes no snapshots. */
  stream?: "none";
}

/** A client is `live` once it knows the room. `refused` lasts until it is opened again; `refusal` says why. */
export type Status = "closed" | "connecting" | "live" | "reconnecting" | "refused";

/** A connection to one room, which reconnects by itself until it is closed. It needs no page. */
export class Client {
  readonly address: RoomAddress;
  readonly options: ClientOptions;
  status: Status = "closed";
  refusal?: Refusal;
  welcome?: Welcome;
  room?: RoomStatus;
  heartbeat?: Heartbeat;
  /** The match, in a scene that has teams. */
  game?: Game;
  /** The newest frame. */
  frame?: Frame;
  bytesReceived = 0;

  /** Any of the fields above has changed, other than `frame` and `bytesReceived`. */
  readonly changed = new Signal();
  readonly frames = new Signal<Frame>();
  readonly events = new Signal<Event>();
  readonly measures = new Signal<Measures>();
  /** Refusals of the commands that were sent with `send`. */
  readonly errors = new Signal<Refusal>();
  /** A command from `send` found no connection, or lost it before its reply. Pointer moves and keys do not count. */
  readonly undelivered = new Signal();

  private decoder = new SnapshotDecoder();
  private nextSeq = 1;
  /** The `seq` of the latest command from `send`, until its reply. */
  private awaitedSeq?: number;
  private readonly waiting = new Map<number, { resolve(done: Done): void; reject(refusal: Refusal): void }>();
  private readonly connection: Connection;

  /** Joins the room whose page is at `url`. It rejects with a `Refusal` if the first attempt fails. */
  static async connect(url: string | URL, options?: ClientOptions): Promise<Client> {
    const client = new Client(url, options);
    await client.ready().catch((refusal) => {
      client.close();
      throw refusal;
    });
    return client;
  }

  /** A client of the room whose page is at `url`. It starts closed. */
  constructor(url: string | URL, options: ClientOptions = {}) {
    this.address = new RoomAddress(url);
    this.options = { ...options };
    this.connection = new Connection(this.address, {
      query: () => {
        const { name, resume, person, stream } = this.options;
        return { name, resume, person, stream };
      },
      opened: () => this.opened(),
      received: (message, bytes) => this.received(message, bytes.byteLength),
      lost: () => this.setStatus("reconnecting"),
      // A duplicated tab has taken over this player, so this one becomes another of the same person.
      replaced: () => (this.options.resume = undefined),
      refused: (refusal) => this.refuse(refusal),
    });
  }

  /** Connects, as the same player if it has been in the room before. */
  open(): void {
    this.refusal = undefined;
    this.connection.open();
    this.setStatus("connecting");
  }

  close(): void {
    this.connection.close();
    this.setStatus("closed");
  }

  /** Opens a closed client, and waits for the attempt that is under way. It rejects unless the client is then live. */
  async ready(): Promise<void> {
    if (this.status === "closed") this.open();
    while (this.status === "connecting") await this.changed.next();
    if (this.status !== "live") throw this.refusal ?? offline(this.address.page);
  }

  /** The bodies of the newest frame. */
  bodies(): Pose[] {
    return posesIn(this.frame);
  }

  /** Whether this client may do what `needed` covers. */
  may(needed: "play" | "build"): boolean {
    return this.room !== undefined && (this.room.host || this.room.guests === "build" || this.room.guests === needed);
  }

  /** Sends a command if it is connected, and does not wait. A refusal comes through `errors`. Returns its `seq`. */
  send(command: Command): number {
    const seq = this.nextSeq++;
    const isSent = this.connection.send({ ...command, seq });
    const isConfirmed = !UNCONFIRMED.has(command.type);
    if (isSent && isConfirmed) this.awaitedSeq = seq;
    if (!isSent && (isConfirmed || command.type === "grab")) this.undelivered.emit();
    return seq;
  }

  /** Sends a command that the server answers, such as an edit. It rejects with a `Refusal`. */
  request(command: Command): Promise<Done> {
    const seq = this.nextSeq++;
    if (!this.connection.send({ ...command, seq })) return Promise.reject(offline(this.address.page));
    return new Promise((resolve, reject) => this.waiting.set(seq, { resolve, reject }));
  }

  rename(name: string): void {
    this.options.name = name;
    this.send({ type: "name", name });
  }

  /** Becomes the host, now and after every reconnection. */
  useHostKey(key: string): void {
    this.options.hostKey = key;
    if (this.status === "refused") this.open();
    else this.send({ type: "host", key });
  }

  private opened(): void {
    this.decoder = new SnapshotDecoder();
    if (this.options.hostKey) this.send({ type: "host", key: this.options.hostKey });
  }

  private received(message: ServerMessage, bytes: number): void {
    this.bytesReceived += bytes;
    switch (message.type) {
      case "snapshot":
        this.decode(message);
        return;
      case "event":
        this.events.emit(message);
        return;
      case "measures":
        this.measures.emit(message);
        return;
      case "ok":
      case "error":
        this.settle(message);
        return;
      case "welcome":
        this.welcome = message;
        this.game = undefined;
        this.options.resume = this.options.person = message.resume;
        if (message.protocol > PROTOCOL_VERSION) this.refuse(newerServer());
        break;
      case "room":
        this.room = message;
        if (this.options.stream === "none") this.status = "live";
        break;
      case "game":
        this.game = message.teams.length > 0 ? message : undefined;
        break;
      case "heartbeat":
        this.heartbeat = message;
        break;
    }
    this.changed.emit();
  }

  private decode(snapshot: Snapshot): void {
    try {
      this.frame = this.decoder.decode(snapshot);
    } catch (error) {
      // A new connection starts with a keyframe, which resets the decoder.
      console.error(error);
      this.connection.retry();
      return;
    }
    if (this.status !== "live") this.setStatus("live");
    this.frames.emit(this.frame);
  }

  private settle(reply: Extract<ServerMessage, { type: "ok" | "error" }>): void {
    if (reply.seq == null) return;
    if (reply.seq === this.awaitedSeq) this.awaitedSeq = undefined;
    const waiter = this.waiting.get(reply.seq);
    this.waiting.delete(reply.seq);
    if (reply.type === "error" && reply.code === "wrong_key") this.options.hostKey = undefined;
    if (reply.type === "ok") waiter?.resolve(reply);
    else if (waiter) waiter.reject(new Refusal(reply));
    else this.errors.emit(new Refusal(reply));
  }

  private refuse(refusal: Refusal): void {
    this.connection.close();
    this.refusal = refusal;
    this.setStatus("refused");
  }

  private setStatus(status: Status): void {
    this.status = status;
    if (status === "reconnecting" && this.awaitedSeq !== undefined) this.undelivered.emit();
    if (status !== "live") {
      this.awaitedSeq = undefined;
      for (const { reject } of this.waiting.values()) reject(offline(this.address.page));
      this.waiting.clear();
    }
    this.changed.emit();
  }
}
