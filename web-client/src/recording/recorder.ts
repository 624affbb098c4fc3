import type { Client } from "../client/client.ts";
import { Connection } from "../client/connection.ts";
import { MAX_RECORDING_BYTES } from "../generated/constants.ts";
import { RecordingWriter } from "./file.ts";

/** Records a client's room on a socket of its own, which has extra keyframes and stays open in a hidden tab. */
export class Recorder {
  readonly writer = new RecordingWriter();
  private readonly connection: Connection;
  private readonly ended: (file: Blob, cause?: Error) => void;

  /** `ended` is called once, with a cause unless it was stopped. */
  constructor({ address, options }: Client, ended: (file: Blob, cause?: Error) => void) {
    this.ended = ended;
    this.connection = new Connection(address, {
      query: () => ({ keyframes: "true", person: options.person }),
      opened: () => options.hostKey && this.connection.send({ type: "host", key: options.hostKey }),
      received: (message, bytes) => {
        if (this.writer.size + bytes.byteLength <= MAX_RECORDING_BYTES) this.writer.push(message, bytes);
        else this.stop(new Error("The recording reached its limit of 1 GB, and was saved."));
      },
      lost() {},
      replaced() {},
      refused: (refusal) => this.stop(refusal),
    });
    this.connection.open();
  }

  stop(cause?: Error): void {
    this.connection.close();
    this.ended(this.writer.finish(), cause);
  }
}
