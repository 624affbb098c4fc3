import { useEffect, useRef, useState } from "preact/hooks";
import type { RoomAddress } from "../client/address.ts";
import { callApi } from "../client/http.ts";
import type { Refusal } from "../client/refusal.ts";
import { MAX_TITLE_LENGTH } from "../generated/constants.ts";
import type { Report } from "./hooks.ts";
import { hostKeyOf } from "./identity.ts";
import { forgetRoom, listRooms, type MyRoom, PICTURE_SIZE, pictureOf, updateRoom } from "./my-rooms.ts";
import { timeAgo } from "./time-ago.ts";
import { visibleText } from "./typed.ts";
import { Button, TextField } from "./widgets.tsx";

/** My rooms: each that this browser has made or joined on this server. */
export function RoomList({ here, report }: { here: RoomAddress; report: Report }) {
  const [rooms, setRooms] = useState(() => listRooms(here));
  const changed = () => setRooms(listRooms(here));
  if (rooms.length === 0) return <p class="note">The rooms that you make or join will be here.</p>;
  return (
    <ul class="my-rooms">
      {rooms.map((room) => (
        <RoomCard key={room.address.id} room={room} changed={changed} report={report} />
      ))}
    </ul>
  );
}

function RoomCard({ room, changed, report }: { room: MyRoom; changed(): void; report: Report }) {
  const { address, visited } = room;
  const [isAsking, setAsking] = useState(false);
  const key = hostKeyOf(address).get();
  const headers = { authorization: `Bearer ${key}` };
  const title = room.ownTitle || room.title || address.id;

  async function rename(typed: string): Promise<void> {
    const text = visibleText(typed);
    const body = JSON.stringify({ type: "settings", title: text });
    if (key) await callApi(address.api("commands"), { method: "POST", headers, body });
    updateRoom(address, key ? { title: text, ownTitle: undefined } : { ownTitle: text });
    changed();
  }

  function forget(): void {
    forgetRoom(address);
    changed();
  }

  async function remove(): Promise<void> {
    await callApi(address.resolve(`api/rooms/${address.id}`), { method: "DELETE", headers }).catch(
      (refusal: Refusal) => {
        if (refusal.code !== "no_such_room") throw refusal;
      },
    );
    forget();
  }

  return (
    <li>
      <a href={address.page} aria-label={`Open ${title}`}>
        <Picture address={address} />
      </a>
      <TextField
        label={key ? "Title" : "Your title for it"}
        maxLength={MAX_TITLE_LENGTH}
        value={title}
        onChange={(typed) => rename(typed).catch(report)}
      />
      <div class="row">
        <small>
          {isAsking
            ? "Delete it for everyone?"
            : [key ? "Host" : "Guest", ...(visited ? [timeAgo(visited)] : [])].join(", ")}
        </small>
        {!key && <Button onClick={forget}>Forget</Button>}
        {isAsking && (
          <Button class="button danger" onClick={() => remove().catch(report)}>
            Yes, delete
          </Button>
        )}
        {/* It stays under the pointer, so that a double click deletes nothing. */}
        {key && address.id !== "main" && (
          <Button onClick={() => setAsking(!isAsking)}>{isAsking ? "Cancel" : "Delete"}</Button>
        )}
      </div>
    </li>
  );
}

/** It is drawn on a canvas, since the page's policy allows no `data:` image. */
function Picture({ address }: { address: RoomAddress }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const encoded = pictureOf(address).get();
  useEffect(() => {
    if (!encoded) return;
    const jpeg = new Blob([Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0))]);
    void createImageBitmap(jpeg).then((image) => canvas.current?.getContext("2d")?.drawImage(image, 0, 0));
  }, [encoded]);
  return <canvas ref={canvas} width={PICTURE_SIZE[0]} height={PICTURE_SIZE[1]} />;
}
