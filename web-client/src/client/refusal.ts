import type { Refused } from "../generated/protocol.ts";

/** The codes after which the client does not retry by itself. */
const FINAL = new Set(["no_such_room", "room_full", "locked", "kicked", "foreign_origin", "foreign_host", "quota"]);

/** Why a command, a request or a connection failed. */
export class Refusal extends Error implements Refused {
  override readonly name = "Refusal";
  /** One of the server's codes; or the client's own `offline` or `newer_server`. */
  readonly code: string;
  /** The seconds until a quota allows it again. */
  readonly retry_after?: number | null;

  constructor({ code, message, retry_after }: Refused) {
    super(message);
    this.code = code;
    this.retry_after = retry_after;
  }
}

export const isFinal = ({ code }: Refused) => FINAL.has(code);

export const offline = (url: string) =>
  new Refusal({ code: "offline", message: `There is no connection to ${new URL(url).host} just now.` });

export const newerServer = () =>
  new Refusal({ code: "newer_server", message: "The server is newer than this page. Reload to go on." });
