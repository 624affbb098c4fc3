// The rooms that this browser has made or joined, as it remembers them.
import { RoomAddress } from "../client/address.ts";
import type { Client } from "../client/client.ts";
import { sceneOf } from "../motion/interpolated-frame.ts";
import { newContext, resize } from "../paint/canvas.ts";
import type { RoomView } from "../room-view.ts";
import { hostKeyOf, isFramed, stored, storedNames } from "./identity.ts";

export const PICTURE_SIZE = [320, 180] as const;
/** Older rooms stay in the list without a picture, so that it never fills the browser's storage. */
const MAX_PICTURES = 40;
/** Long enough for a scene to have got going. */
const FIRST_PICTURE_MS = 2000;

export interface MyRoom {
  address: RoomAddress;
  /** What the room called itself at the last visit. */
  title?: string;
  /** What this visitor calls a room that they do not host. */
  ownTitle?: string;
  /** Milliseconds since 1970. */
  visited?: number;
}

const entryOf = (address: RoomAddress) => stored("localStorage", `room ${address.page}`);
/** A JPEG in base 64. */
export const pictureOf = (address: RoomAddress) => stored("localStorage", `picture ${address.page}`);

function read(address: RoomAddress): MyRoom {
  return { ...JSON.parse(entryOf(address).get() ?? "{}"), address };
}

export function updateRoom(address: RoomAddress, changes: Omit<MyRoom, "address">): void {
  entryOf(address).set(JSON.stringify({ ...read(address), ...changes, address: undefined }));
}

/** The host key goes too, since it would put the room back in the list. */
export function forgetRoom(address: RoomAddress): void {
  for (const item of [entryOf, pictureOf, hostKeyOf]) item(address).remove();
}

/** The rooms on the server of `here`, the latest visited first. */
export function listRooms(here: RoomAddress): MyRoom[] {
  const pages = new Set(storedNames().flatMap((name) => name.match(/^(?:room|key) (.+)/)?.[1] ?? []));
  return [...pages]
    .map((page) => read(new RoomAddress(page)))
    .filter(({ address }) => address.root.href === here.root.href)
    .sort((a, b) => (b.visited ?? 0) - (a.visited ?? 0));
}

export const titleOf = ({ room, frame }: Client) => room?.title || (frame && sceneOf(frame.props)?.title) || "Ballroom";

/** Puts the room in the list as it looks now. */
export function noteVisit({ client, canvas, renderer: { camera } }: RoomView): void {
  if (isFramed || client.refusal || !canvas.dataset.ready) return;
  updateRoom(client.address, { title: titleOf(client), visited: Date.now() });
  // The largest part of the picture's shape that is in view, on the room's floor.
  const { left, top, right, bottom } = camera.viewport;
  const [[worldLeft, floor], [worldRight]] = [camera.toCanvas([0, 0]), camera.toCanvas(camera.worldSize)];
  const [from, to, base] = [Math.max(left, worldLeft), Math.min(right, worldRight), Math.min(bottom, floor)];
  const aspect = PICTURE_SIZE[0] / PICTURE_SIZE[1];
  const height = Math.min((to - from) / aspect, base - top);
  const [x, y, sourceWidth, sourceHeight] = [
    (from + to - height * aspect) / 2,
    base - height,
    height * aspect,
    height,
  ].map((pixels) => pixels * camera.pixelRatio);
  const context = newContext({ willReadFrequently: true });
  resize(context.canvas, ...PICTURE_SIZE);
  context.imageSmoothingQuality = "high";
  context.drawImage(canvas, x, y, sourceWidth, sourceHeight, 0, 0, ...PICTURE_SIZE);
  for (const { address } of listRooms(client.address).slice(MAX_PICTURES)) pictureOf(address).remove();
  pictureOf(client.address).set(context.canvas.toDataURL("image/jpeg", 0.7).split(",")[1]);
}

/** Notes the visit soon after it starts, and whenever the page goes out of sight. */
export function noteVisits(room: RoomView): void {
  void room.drawn.next().then(() => setTimeout(noteVisit, FIRST_PICTURE_MS, room));
  document.addEventListener("visibilitychange", () => document.hidden && noteVisit(room));
}
