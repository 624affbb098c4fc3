import type { Client } from "../../client/client.ts";
import type { Refusal } from "../../client/refusal.ts";
import type { Command, Done } from "../../generated/protocol.ts";
import type { Report } from "../hooks.ts";

/** Sends an edit. If it is refused, it reports why in a user's words, and gives nothing. */
export function sendEdit(client: Client, command: Command, report: Report): Promise<Done | undefined> {
  return client.request(command).catch(({ code, message }: Refusal) => {
    // Someone else has removed it, which the selection says by itself.
    if (code === "not_found" && command.type !== "undo" && command.type !== "redo") return undefined;
    report({ message: /outside the walls/.test(message) ? "That would be outside the room." : plainly(message) });
    return undefined;
  });
}

/** Turns `motor.speed: must be…` into `speed must be…`. */
const plainly = (message: string) =>
  message.replace(/^(?:[\w[\]]+\.)*(\w+): (must )?/, (_, key, must) => (must ? `${key.replace("_", " ")} must ` : ""));
