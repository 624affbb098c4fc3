import type { Launch } from "../../generated/protocol.ts";
import { ripple } from "./ripple.ts";
import type { Tool } from "./tool.ts";

/** Launches a rocket at where the press ends. */
export function fireworkTool(launch: Launch): Tool {
  return ({ room }) => ({
    end({ at }) {
      room.outbox.send({ type: "firework", ...launch, at });
      ripple(room, at);
    },
  });
}
