import { RoomAddress } from "../client/address.ts";
import { callApi } from "../client/http.ts";
import type { Scene } from "../generated/protocol.ts";
import { hostKeyOf } from "./identity.ts";

/**
 * Makes a room on the server of `address`, of which this browser is the host. Returns its address, and a link that
 * opens it as the host even if the browser keeps nothing.
 */
export async function createRoom(
  address: RoomAddress,
  from: { scene: string | Scene } | { copy: string },
  secret?: string,
): Promise<{ room: RoomAddress; link: string; key: string }> {
  const headers = { "content-type": "application/json", ...(secret && { authorization: `Bearer ${secret}` }) };
  const response = await callApi(address.resolve("api/rooms"), { method: "POST", headers, body: JSON.stringify(from) });
  const made: { id: string; host_key: string } = await response.json();
  const room = new RoomAddress(address.resolve(`r/${made.id}`));
  hostKeyOf(room).set(made.host_key);
  return { room, key: made.host_key, link: hostKeyOf(room).get() ? room.page : `${room.page}#key=${made.host_key}` };
}
