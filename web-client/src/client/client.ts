import type {
  Command,
  Done,
  Event,
  Heartbeat,
  Measures,
  Refused,
  RoomStatus,
  ServerMessage,
  Welcome,
} from "../generated/protocol.ts";
import { SnapshotDecoder } from "../snapshot/decoder.ts";
import type { Frame } from "../snapshot/frame.ts";
import { RoomAddress } from "./address.ts";
import { Link } from "./link.ts";
import { Signal } from "./signal.ts";

/** The version of the protocol that this client speaks. */
const PROTOCOL = 1;

const OFFLINE: Refused = { code: "offline", message: "There is no connection to the room just now." };
const NEWER_SERVER: Refused = { code: "newer_server", message: "The server is newer than this page. Reload to go on." };

/** The refusals that trying again would not cure, or that a person should hear about first. */
const FINAL = new Set(["no_such_room", "room_full", "locked", "kicked", "foreign_origin", "foreign_host", "quota"]);

export interface ClientOptions {
  /** The name that others see. Without one, a client that only watches is not listed. */
  name?: string;
  hostKey?: string;
  /** The `resume` of an earlier welcome, to be that player again. */
  resume?: string;
  /** `"none"` takes no snapshots. */
  stream?: "none";
}

/** `asleep` is a client that let go of its socket on purpose. `refused` is final; `refusal` says why. */
export type Status = "connecting" | "live" | "reconnecting" | "asleep" | "refused";

/** A connection to one room. It needs no page: only `WebSocket`. */
export class Client {
  readonly address: RoomAddress;
  readonly options: ClientOptions;
  status: Status = "connecting";
  refusal?: Refused;
  welcome?: Welcome;
  room?: RoomStatus;
  heartbeat?: Heartbeat;
  /** The newest frame. */
  frame?: Frame;
  bytesReceived = 0;

  /** Any of the fields above has changed, other than `frame` and `bytesReceived`. */
  readonly changed = new Signal();
  readonly frames = new Signal<Frame>();
  readonly events = new Signal<Event>();
  readonly measures = new Signal<Measures>();
  /** Refusals of the commands that were sent with `send`. */
  readonly errors = new Signal<Refused>();

  private decoder = new SnapshotDecoder();
  private nextSeq = 1;
  private readonly waiting = new Map<number, { resolve(done: Done): void; reject(refused: Refused): void }>();
  /** An error that answers no command is the server's last word, if the socket then closes. */
  private lastWord?: Refused;
  private readonly link = new Link({
    address: () =>
      this.address.socket({ name: this.options.name, resume: this.options.resume, stream: this.options.stream }),
    opened: () => this.opened(),
    received: (message, bytes) => this.received(message, bytes),
    lost: () => this.lost(),
  });

  /** Connects to the room whose page is at `url`. */
  constructor(url: string | URL, options: ClientOptions = {}) {
    this.address = new RoomAddress(url);
    this.options = { ...options };
    this.link.open();
  }

  /** Whether this client may do what `needed` covers. */
  may(needed: "play" | "build"): boolean {
    return this.room !== undefined && (this.room.host || this.room.guests === "build" || this.room.guests === needed);
  }

  /** Sends a command and does not wait. A refusal comes through `errors`. Returns its `seq`. */
  send(command: Command): number {
    this.link.send({ ...command, seq: this.nextSeq });
    return this.nextSeq++;
  }

  /** Sends a command that the server answers, such as an edit. It rejects with the server's `Refused`. */
  request(command: Command): Promise<Done> {
    const seq = this.nextSeq++;
    if (!this.link.send({ ...command, seq })) return Promise.reject(OFFLINE);
    return new Promise((resolve, reject) => this.waiting.set(seq, { resolve, reject }));
  }

  rename(name: string): void {
    this.options.name = name;
    this.send({ type: "name", name });
  }

  /** Becomes the host, now and after every reconnection. */
  useHostKey(key: string): void {
    this.options.hostKey = key;
    if (this.status === "refused") this.wake();
    else this.send({ type: "host", key });
  }

  /** Lets go of the socket. `wake` comes back as the same player. */
  sleep(): void {
    this.end("asleep");
  }

  wake(): void {
    this.refusal = undefined;
    this.end("connecting");
    this.link.open();
  }

  private opened(): void {
    this.decoder = new SnapshotDecoder();
    if (this.options.hostKey) this.send({ type: "host", key: this.options.hostKey });
  }

  private received(message: ServerMessage, bytes: number): void {
    this.bytesReceived += bytes;
    this.lastWord = undefined;
    switch (message.type) {
      case "snapshot":
        try {
          this.frame = this.decoder.decode(message);
        } catch (error) {
          this.link.retry();
          throw error;
        }
        this.frames.emit(this.frame);
        return;
      case "event":
        this.events.emit(message);
        return;
      case "measures":
        this.measures.emit(message);
        return;
      case "ok":
      case "error":
        this.answered(message);
        return;
      case "welcome":
        if (message.protocol > PROTOCOL) {
          this.refuse(NEWER_SERVER);
          return;
        }
        this.welcome = message;
        this.options.resume = message.resume;
        this.status = "live";
        break;
      case "room":
        this.room = message;
        break;
      case "heartbeat":
        this.heartbeat = message;
        break;
    }
    this.changed.emit();
  }

  private answered(answer: Extract<ServerMessage, { type: "ok" | "error" }>): void {
    const waiter = this.waiting.get(answer.seq ?? 0);
    this.waiting.delete(answer.seq ?? 0);
    if (answer.type === "error" && answer.code === "wrong_key") this.options.hostKey = undefined;
    if (answer.type === "ok") waiter?.resolve(answer);
    else if (waiter) waiter.reject(answer);
    else if (answer.seq == null) this.lastWord = answer;
    else this.errors.emit(answer);
  }

  private lost(): void {
    const { lastWord } = this;
    this.lastWord = undefined;
    // A duplicated tab has taken over this player, so this one becomes someone new.
    if (lastWord?.code === "replaced") this.options.resume = undefined;
    if (lastWord && FINAL.has(lastWord.code)) this.refuse(lastWord);
    else this.setStatus("reconnecting");
  }

  private refuse(refusal: Refused): void {
    this.refusal = refusal;
    this.end("refused");
  }

  private end(status: Status): void {
    this.link.close();
    this.setStatus(status);
  }

  private setStatus(status: Status): void {
    for (const { reject } of this.waiting.values()) reject(OFFLINE);
    this.waiting.clear();
    this.status = status;
    this.changed.emit();
  }
}
