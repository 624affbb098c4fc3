import type { ErrorCode, Refused } from "../generated/protocol.ts";

/** One of the server's codes, or of the client's own. */
type Code = ErrorCode | "offline" | "newer_server";
type Cause = Omit<Refused, "code"> & { code: Code };

/** The codes after which the client does not retry by itself. */
const FINAL = new Set<Code>([
  "no_such_room",
  "room_full",
  "locked",
  "kicked",
  "foreign_origin",
  "foreign_host",
  "quota",
]);

/** Why a command, a request or a connection failed. */
export class Refusal extends Error implements Cause {
  override readonly name = "Refusal";
  readonly code: Code;
  /** The seconds until a quota allows it again. */
  readonly retry_after?: number | null;

  constructor({ code, message, retry_after }: Cause) {
    super(message);
    this.code = code;
    this.retry_after = retry_after;
  }
}

export const isFinal = ({ code }: Cause) => FINAL.has(code);

export const offline = (url: string) =>
  new Refusal({ code: "offline", message: `There is no connection to ${new URL(url).host} just now.` });

export const newerServer = () =>
  new Refusal({ code: "newer_server", message: "The server is newer than this page. Reload to go on." });
