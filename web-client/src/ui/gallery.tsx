import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { RoomAddress } from "../client/address.ts";
import type { Client } from "../client/client.ts";
import { callApi } from "../client/http.ts";
import { useWindowEvent } from "./hooks.ts";
import { hostKeyOf } from "./identity.ts";
import { sentence } from "./notices.tsx";
import { Choice, IconButton } from "./widgets.tsx";

interface SceneSummary {
  name: string;
  title: string;
  hint: string;
}

/** Every built-in scene, with its picture. A click opens it in a new room or, for a host, in this one. */
export function Gallery({ client, here, close }: { client: Client; here: boolean; close(): void }) {
  const { address } = client;
  const dialog = useRef<HTMLDialogElement>(null);
  const [scenes, setScenes] = useState<SceneSummary[]>([]);
  const [inThisRoom, setInThisRoom] = useState(here);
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
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ scene }) };
    const made: { id: string; host_key: string } = await (await callApi(address.resolve("api/rooms"), post)).json();
    const room = new RoomAddress(address.resolve(`r/${made.id}`));
    hostKeyOf(room).set(made.host_key);
    location.assign(hostKeyOf(room).get() ? room.page : `${room.page}#key=${made.host_key}`);
  }

  return (
    <dialog ref={dialog} class="gallery card" aria-labelledby="gallery-title" closedby="any" onClose={close}>
      <header>
        <div>
          <h2 id="gallery-title">Scenes</h2>
          <p>
            {inThisRoom
              ? "Pick one for everyone in this room."
              : "Pick one to open a room of your own, then share its link."}
          </p>
        </div>
        {client.room?.host && (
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
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
        <p class="problem" role="alert">
          {problem}
        </p>
      </header>
      <ul>
        {scenes.map(({ name, title, hint }) => (
          <li key={name}>
            {/* The second half of a double click, even one that opened this dialog, chooses nothing. */}
            <button type="button" onClick={({ detail }) => detail < 2 && open(name).catch(report)}>
              <img src={address.resolve(`assets/${name}.webp`)} alt="" width="480" height="270" loading="lazy" />
              <strong>{title}</strong>
              <span>{hint}</span>
            </button>
          </li>
        ))}
      </ul>
    </dialog>
  );
}
