import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import { callApi } from "../client/http.ts";
import { useWindowEvent } from "./hooks.ts";
import { createRoom } from "./new-room.ts";
import { sentence } from "./notices.tsx";
import { RoomList } from "./room-list.tsx";
import { Button, Choice, IconButton } from "./widgets.tsx";

interface SceneSummary {
  name: string;
  title: string;
  hint: string;
  group: string;
  picture: string;
}

interface GalleryProps {
  client: Client;
  /** Whether a scene opens in this room, at first. */
  here: boolean;
  /** Brings this room up to date among the visitor's own. */
  noteVisit(): void;
  close(): void;
}

/**
 * Every built-in scene, with its picture. A click opens it in a new room or, for a host, in this one. The same dialog
 * lists the visitor's own rooms.
 */
export function Gallery({ client, here, noteVisit, close }: GalleryProps) {
  const { address } = client;
  const dialog = useRef<HTMLDialogElement>(null);
  const [scenes, setScenes] = useState<SceneSummary[]>([]);
  const [inThisRoom, setInThisRoom] = useState(here);
  const [showsRooms, setShowsRooms] = useState(false);
  const [problem, setProblem] = useState("");
  const isOpening = useRef(false);
  const report = (error: { message: string }) => {
    isOpening.current = false;
    setProblem(sentence(error.message));
  };
  // The Back button can restore the page as it was when it left.
  useWindowEvent("pageshow", () => {
    isOpening.current = false;
  });

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    callApi(address.resolve("api/scenes"))
      .then((response) => response.json())
      .then(setScenes, report);
  }, [address]);

  async function open(scene: string) {
    if (isOpening.current) return;
    isOpening.current = true;
    if (inThisRoom) {
      await client.request({ type: "load", scene });
      dialog.current?.close();
      return;
    }
    location.assign((await createRoom(address, { scene })).link);
  }

  return (
    <dialog ref={dialog} class="gallery card" aria-labelledby="gallery-title" closedby="any" onClose={close}>
      <header>
        <div>
          <h2 id="gallery-title">{showsRooms ? "My rooms" : "Scenes"}</h2>
          <p>
            {showsRooms
              ? "The rooms that this browser has made or joined."
              : inThisRoom
                ? "Pick one for everyone in this room."
                : "Pick one to open a room of your own, then share its link."}
          </p>
        </div>
        {client.room?.host && !showsRooms && (
          <Choice
            label="Open it in"
            value={inThisRoom}
            onChange={setInThisRoom}
            options={[
              [false, "New room"],
              [true, "This room"],
            ]}
          />
        )}
        <Button
          onClick={() => {
            if (!showsRooms) noteVisit();
            setShowsRooms(!showsRooms);
            setProblem("");
          }}
        >
          {showsRooms ? "All scenes" : "My rooms"}
        </Button>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
        <p class="problem" role="alert">
          {problem}
        </p>
      </header>
      {showsRooms && <RoomList here={address} report={report} />}
      {[...new Set(scenes.map(({ group }) => group))].map((group) => (
        <section key={group} aria-label={group} hidden={showsRooms}>
          <h3>{group}</h3>
          <ul class="scenes">
            {scenes
              .filter((scene) => scene.group === group)
              .map(({ name, title, hint, picture }) => (
                <li key={name}>
                  {/* The second half of a double click, even one that opened this dialog, chooses nothing. */}
                  <button type="button" onClick={({ detail }) => detail < 2 && open(name).catch(report)}>
                    <img src={address.resolve(picture)} alt="" width="480" height="270" loading="lazy" />
                    <strong>{title}</strong>
                    <span>{hint}</span>
                  </button>
                </li>
              ))}
          </ul>
        </section>
      ))}
    </dialog>
  );
}
