import { decode, encode } from "@msgpack/msgpack";
import type { Refused, Request, ServerMessage } from "../generated/protocol.ts";
import type { RoomAddress } from "./address.ts";
import { callApi } from "./http.ts";
import { isFinal, Refusal } from "./refusal.ts";

/** The server sends a message at least once a second, so a silence this long means that the connection is lost. */
const SILENCE_MS = 3500;
/** The first handshake and the first snapshot of a big room may both be slow. */
const FIRST_TIMEOUT_MS = 20_000;
/** The timeout of later handshakes, unless the last one showed the network to be slower. */
const HANDSHAKE_MS = 2000;
/** The wait before a retry is random up to this, so that a crowd does not come back all at once. */
const MAX_RETRY_MS = 900;
/** The same when a server says that it is stopping, since in a cluster another is ready at once. */
const MAX_RESTART_RETRY_MS = 250;

export interface ConnectionListener {
  /** The socket's query for the next attempt. */
  query(): Record<string, string | undefined>;
  opened(): void;
  received(message: ServerMessage, bytes: number): void;
  /** The connection will try again. `code` is the server's reason, if it gave one. */
  lost(code?: string): void;
  /** The connection will not try again. */
  refused(refusal: Refusal): void;
}

/** A WebSocket of MessagePack messages that notices silence and reconnects by itself. */
export class Connection {
  /** Node 20 has none, so node/index.ts puts one here. */
  static WebSocket = globalThis.WebSocket;

  private readonly address: RoomAddress;
  private readonly listener: ConnectionListener;
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private handshakeMs = FIRST_TIMEOUT_MS;
  private hasEverOpened = false;

  constructor(address: RoomAddress, listener: ConnectionListener) {
    this.address = address;
    this.listener = listener;
  }

  open(): void {
    this.close();
    const started = performance.now();
    const socket = new Connection.WebSocket(this.address.socket(this.listener.query()));
    let allowedSilence = FIRST_TIMEOUT_MS;
    let lastError: Refused | undefined;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.hasEverOpened = true;
      this.handshakeMs = Math.max(HANDSHAKE_MS, 2 * (performance.now() - started));
      this.after(allowedSilence, () => this.retry());
      this.listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const message = decode(data) as ServerMessage;
      lastError = message.type === "error" && message.seq == null ? message : undefined;
      if (message.type === "snapshot" || message.type === "heartbeat") allowedSilence = SILENCE_MS;
      this.after(allowedSilence, () => this.retry());
      this.listener.received(message, data.byteLength);
    };
    // A close always follows, but Node throws an error that nobody listens for.
    socket.onerror = () => {};
    socket.onclose = async () => {
      const cause = this.hasEverOpened ? lastError : await this.fetchRefusal();
      if (this.socket !== socket) return;
      if (cause && isFinal(cause)) this.listener.refused(new Refusal(cause));
      else this.retry(cause?.code === "restarting" ? MAX_RESTART_RETRY_MS : MAX_RETRY_MS, cause?.code);
    };
    this.socket = socket;
    this.after(this.handshakeMs, () => this.retry(0));
  }

  /** Drops the socket and soon opens another. */
  retry(maxWaitMs = MAX_RETRY_MS, code?: string): void {
    this.close();
    this.after(maxWaitMs * (0.2 + 0.8 * Math.random()), () => this.open());
    this.listener.lost(code);
  }

  close(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  /** Returns false if the socket is not open. Nothing is queued, since a command would be stale by then. */
  send(request: Request): boolean {
    if (this.socket?.readyState !== Connection.WebSocket.OPEN) return false;
    this.socket.send(encode(request, { ignoreUndefined: true }));
    return true;
  }

  /**
   * A page cannot read the answer to a failed handshake, so it asks over HTTP. A POST states the page's origin just
   * as a socket does, and with a body of plain text it needs no preflight.
   */
  private fetchRefusal(): Promise<Refusal | undefined> {
    const ping = { method: "POST", body: JSON.stringify({ type: "ping" }), signal: AbortSignal.timeout(HANDSHAKE_MS) };
    return callApi(this.address.api("commands"), ping).then(
      () => undefined,
      (refusal) => refusal,
    );
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }
}
