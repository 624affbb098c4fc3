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
/** A POST states the page's origin just as a socket does, and with a body of plain text it needs no preflight. */
const PING = { method: "POST", body: JSON.stringify({ type: "ping" }) };

const jittered = (maxMs: number) => maxMs * (0.2 + 0.8 * Math.random());

export interface ConnectionListener {
  /** The socket's query for the next attempt. */
  query(): Record<string, string | undefined>;
  opened(): void;
  received(message: ServerMessage, bytes: ArrayBuffer): void;
  /** The connection will try again. */
  lost(): void;
  /** Another client has connected as this player. */
  replaced(): void;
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
  /** Whether the server has sent anything on the latest socket. */
  private wasAnswered = false;
  /** Sockets that were closed before any answer. A stalled server may still accept each, in place of the live one. */
  private abandoned = 0;
  private polling?: AbortController;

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
    this.wasAnswered = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.hasEverOpened = true;
      this.handshakeMs = Math.max(HANDSHAKE_MS, 2 * (performance.now() - started));
      this.after(allowedSilence, () => this.retry());
      this.listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const message = decode(data) as ServerMessage;
      this.wasAnswered = true;
      lastError = message.type === "error" && message.seq == null ? message : undefined;
      if (message.type === "snapshot" || message.type === "heartbeat") allowedSilence = SILENCE_MS;
      this.after(allowedSilence, () => this.retry());
      this.listener.received(message, data);
    };
    // A close always follows, but Node throws an error that nobody listens for.
    socket.onerror = () => {};
    socket.onclose = async () => {
      const cause = this.hasEverOpened ? lastError : await this.fetchRefusal();
      if (this.socket !== socket) return;
      if (cause?.code === "replaced" && this.abandoned > 0) this.abandoned--;
      else if (cause?.code === "replaced") this.listener.replaced();
      if (cause && isFinal(cause)) this.listener.refused(new Refusal(cause));
      else this.retry(cause?.code === "restarting" ? MAX_RESTART_RETRY_MS : MAX_RETRY_MS);
    };
    this.socket = socket;
    this.after(this.handshakeMs, () => this.retry(0));
  }

  /** Drops the socket and soon opens another. If this one was never answered, it first waits for the server. */
  retry(maxWaitMs = MAX_RETRY_MS): void {
    this.close();
    this.after(jittered(maxWaitMs), () => (this.wasAnswered ? this.open() : this.openWhenUp()));
    this.listener.lost();
  }

  close(): void {
    clearTimeout(this.timer);
    this.polling?.abort();
    if (!this.socket) return;
    if (!this.wasAnswered && this.socket.readyState !== Connection.WebSocket.CLOSED) this.abandoned++;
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

  /** Polls over HTTP, because Firefox delays each socket after a failed one, by up to a minute. */
  private async openWhenUp(): Promise<void> {
    const polling = new AbortController();
    const nextAt = performance.now() + jittered(MAX_RETRY_MS);
    this.polling = polling;
    this.after(this.handshakeMs, () => {
      polling.abort();
      void this.openWhenUp();
    });
    const response = await fetch(this.address.api("commands"), { ...PING, signal: polling.signal }).catch(
      () => undefined,
    );
    // Reading the body frees the HTTP connection for the next poll.
    await response?.arrayBuffer().catch(() => undefined);
    if (polling.signal.aborted) return;
    if (response && response.status < 500) this.open();
    else this.after(nextAt - performance.now(), () => this.openWhenUp());
  }

  /** A page cannot read the response to a failed handshake, so it asks over HTTP. */
  private fetchRefusal(): Promise<Refusal | undefined> {
    return callApi(this.address.api("commands"), { ...PING, signal: AbortSignal.timeout(HANDSHAKE_MS) }).then(
      () => undefined,
      (refusal) => refusal,
    );
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, Math.max(0, milliseconds));
  }
}
