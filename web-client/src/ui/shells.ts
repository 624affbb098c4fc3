import type { Client } from "../client/client.ts";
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
  picture: "Picture",
};

/** Whether this client's rockets may carry words and pictures, if only with the host's approval. */
export const mayWrite = ({ room }: Client) => !room || room.messages || room.host || room.approval === true;

/** The shells on offer, to someone who may write or not. */
export const shellsFor = (messages: boolean) =>
  (Object.keys(SHELL_NAMES) as Shell[]).filter((shell) => messages || (shell !== "text" && shell !== "picture"));
