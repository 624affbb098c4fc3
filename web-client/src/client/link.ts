import { decode, encode } from "@msgpack/msgpack";
import type { Request, ServerMessage } from "../generated/protocol.ts";

/** The server speaks at least once a second, so a silence this long means that the link is gone. */
const SILENCE_MS = 3500;
/** The first handshake and the first picture of a big room may both be slow. */
const PATIENCE_MS = 20_000;
/** A later handshake is given up on this soon, unless the last one showed the link to be slower. */
const HANDSHAKE_MS = 2000;
/** The wait before a retry is random up to this, so that a crowd does not come back all at once. */
const MAX_RETRY_MS = 900;

export interface LinkListener {
  /** The address for the next attempt. */
  address(): string;
  opened(): void;
  received(message: ServerMessage, bytes: number): void;
  lost(): void;
}

/** A WebSocket of MessagePack messages that notices silence and reconnects by itself. */
export class Link {
  private readonly listener: LinkListener;
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private handshakeMs = PATIENCE_MS;

  constructor(listener: LinkListener) {
    this.listener = listener;
  }

  open(): void {
    this.close();
    const started = performance.now();
    const socket = new WebSocket(this.listener.address());
    let allowedSilence = PATIENCE_MS;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.handshakeMs = Math.max(HANDSHAKE_MS, 2 * (performance.now() - started));
      this.after(allowedSilence, () => this.retry());
      this.listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const message = decode(data) as ServerMessage;
      if (message.type === "snapshot" || message.type === "heartbeat") allowedSilence = SILENCE_MS;
      this.after(allowedSilence, () => this.retry());
      this.listener.received(message, data.byteLength);
    };
    socket.onclose = () => this.retry();
    this.socket = socket;
    this.after(this.handshakeMs, () => this.retry(0));
  }

  /** Drops the socket and soon opens another. */
  retry(maxWaitMs = MAX_RETRY_MS): void {
    this.close();
    this.after(maxWaitMs * (0.2 + 0.8 * Math.random()), () => this.open());
    this.listener.lost();
  }

  close(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  /** False if there is no link just now. Nothing is queued, since a stale command would only surprise. */
  send(request: Request): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(encode(request, { ignoreUndefined: true }));
    return true;
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }
}
