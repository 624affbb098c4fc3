import type { Shell } from "../generated/protocol.ts";

export const SHELL_NAMES: Record<Shell, string> = {
  peony: "Peony",
  chrysanthemum: "Chrysanthemum",
  willow: "Willow",
  palm: "Palm",
  ring: "Ring",
  crossette: "Crossette",
  crackle: "Crackle",
  strobe: "Strobe",
  horsetail: "Horsetail",
  comet: "Comet",
  heart: "Heart",
  text: "Message",
};

/** The shells on offer in a room: the message is there only while the host allows messages. */
export const shellsFor = (messages: boolean) =>
  (Object.keys(SHELL_NAMES) as Shell[]).filter((shell) => messages || shell !== "text");
