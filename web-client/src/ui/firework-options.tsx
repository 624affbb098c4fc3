import { useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import { MAX_MESSAGE_LENGTH } from "../generated/constants.ts";
import type { Picture, Shell } from "../generated/protocol.ts";
import type { Report } from "./hooks.ts";
import { PictureButton } from "./picture.tsx";
import { mayWrite, SHELL_NAMES, shellsFor } from "./shells.ts";
import { visibleText } from "./typed.ts";

/** The fields that choose a shell and its message or picture, and the keys of a `firework` that they come to. */
export function useFireworkOptions(client: Client, report: Report) {
  const [picked, pick] = useState<Shell>("peony");
  const [message, setMessage] = useState("");
  const [picture, setPicture] = useState<Picture>();
  const shells = shellsFor(mayWrite(client));
  const shell = shells.includes(picked) ? picked : "peony";
  const fields = (
    <>
      <select aria-label="Shell" value={shell} onChange={(event) => pick(event.currentTarget.value as Shell)}>
        {shells.map((name) => (
          <option key={name} value={name}>
            {SHELL_NAMES[name]}
          </option>
        ))}
      </select>
      {shell === "text" && (
        <input
          name="message"
          aria-label="Message"
          placeholder="Your message"
          dir="auto"
          autoComplete="off"
          maxLength={MAX_MESSAGE_LENGTH}
          value={message}
          onInput={(event) => setMessage(event.currentTarget.value)}
        />
      )}
      {shell === "picture" && <PictureButton picture={picture} onChange={setPicture} report={report} />}
    </>
  );
  const text = shell === "text" ? visibleText(message) || client.options.name : undefined;
  return { fields, rocket: { shell, text, picture: shell === "picture" ? picture : undefined } };
}
