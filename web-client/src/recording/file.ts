// The layout of a recording, as protocol/src/recording.rs writes it. docs/recordings.md gives every byte.

import { decodeMulti } from "@msgpack/msgpack";
import {
  MAX_RECORDING_BYTES,
  PROTOCOL_VERSION,
  RECORDED_TYPES,
  RECORDING_MAGIC,
  RECORDING_VERSION,
} from "../generated/constants.ts";
import type { ServerMessage } from "../generated/protocol.ts";
import { clamp, TICKS_PER_SECOND } from "../geometry.ts";

const FILE_HEADER_BYTES = 16;
const SEGMENT_HEADER_BYTES = 12;

/** The messages from one full keyframe up to the next. Its times are ticks since the recording began. */
export interface Segment {
  start: number;
  end: number;
  bytes: Uint8Array;
}

export const messagesIn = (bytes: Uint8Array) => decodeMulti(bytes) as Iterable<ServerMessage>;

/** Reads a file's index. It throws a sentence for a file that is no recording. */
export async function readRecording(file: File): Promise<{ segments: Segment[]; isCutOff: boolean }> {
  if ((await file.slice(0, RECORDING_MAGIC.length).text()) !== RECORDING_MAGIC)
    throw new Error(`${file.name} is not a Ballroom recording.`);
  if (file.size > 2 * MAX_RECORDING_BYTES) throw new Error(`${file.name} is larger than any recording.`);
  const view = new DataView(await file.arrayBuffer());
  const fieldAt = (offset: number) => view.getUint32(offset, true);
  if (view.byteLength >= FILE_HEADER_BYTES && (fieldAt(8) > RECORDING_VERSION || fieldAt(12) > PROTOCOL_VERSION))
    throw new Error(`${file.name} was recorded by a newer Ballroom. Upgrade to play it.`);

  const segments: Segment[] = [];
  let offset = FILE_HEADER_BYTES;
  while (offset + SEGMENT_HEADER_BYTES <= view.byteLength) {
    const [length, start, ticks] = [0, 4, 8].map((field) => fieldAt(offset + field));
    const gap = start - (segments.at(-1)?.end ?? 0);
    if (length === 0 || gap < 0 || gap > TICKS_PER_SECOND) break;
    offset += SEGMENT_HEADER_BYTES + length;
    const bytes = new Uint8Array(view.buffer).subarray(offset - length, offset);
    const playable = bytes.length === length ? ticks : ticksLeftIn(bytes);
    if (playable !== undefined) segments.push({ start, end: start + playable, bytes });
  }
  return { segments, isCutOff: offset !== view.byteLength };
}

/** How long the part of a segment before its cut is, if it has a snapshot. */
function ticksLeftIn(bytes: Uint8Array): number | undefined {
  const ticks: number[] = [];
  try {
    for (const message of messagesIn(bytes)) if (message.type === "snapshot") ticks.push(message.tick);
  } catch {
    // The cut fell inside a message.
  }
  return ticks.length > 0 ? ticks[ticks.length - 1] - ticks[0] : undefined;
}

function fields(...values: number[]): DataView<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(4 * values.length));
  for (const [index, value] of values.entries()) view.setUint32(4 * index, value, true);
  return view;
}

/** Turns the messages of a compact stream into a recording. */
export class RecordingWriter {
  size = FILE_HEADER_BYTES;
  hasSnapshot = false;
  /** Finished segments are blobs, which a browser may keep on disk. */
  private readonly parts: BlobPart[] = [RECORDING_MAGIC, fields(RECORDING_VERSION, PROTOCOL_VERSION)];
  private messages: ArrayBuffer[] = [];
  private start = 0;
  /** The room's ticks at the first snapshot of the unfinished segment, and at its latest. */
  private span?: { first: number; last: number };

  /** How long the recording is so far. */
  get ticks(): number {
    return this.start + (this.span ? this.span.last - this.span.first : 0);
  }

  /** Keeps a message, as it came from the socket, if it is of a type that is recorded. */
  push(message: ServerMessage, bytes: ArrayBuffer): void {
    if (!RECORDED_TYPES.includes(message.type)) return;
    if (message.type === "snapshot") {
      const { tick, keyframe } = message;
      if (this.span && keyframe?.partial === false) {
        // An outage plays as a second at most.
        const next = this.ticks + clamp(tick - this.span.last, 0, TICKS_PER_SECOND);
        this.endSegment();
        this.start = next;
      }
      this.span = { first: this.span?.first ?? tick, last: tick };
      this.hasSnapshot = true;
    }
    this.messages.push(bytes);
    this.size += bytes.byteLength;
  }

  finish(): Blob {
    this.endSegment();
    return new Blob(this.parts, { type: "application/octet-stream" });
  }

  private endSegment(): void {
    if (!this.span) return;
    const messages = new Blob(this.messages);
    this.parts.push(fields(messages.size, this.start, this.span.last - this.span.first), messages);
    this.size += SEGMENT_HEADER_BYTES;
    this.messages = [];
    this.span = undefined;
  }
}
