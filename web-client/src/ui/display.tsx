import { useEffect } from "preact/hooks";
import type { Client } from "../client/client.ts";
import { useTemporary, useWindowEvent } from "./hooks.ts";
import { keepAwake } from "./keep-awake.ts";
import { QrCode, remoteLink } from "./qr-code.tsx";
import { type Field, IconButton } from "./widgets.tsx";

interface DisplayProps {
  client: Client;
  sound: Field<boolean>;
  toggleShow(): void;
  leave(): void;
}

/** The big screen at a party: the room, a code to scan, and buttons that show only while the mouse moves. */
export function Display({ client, sound, toggleShow, leave }: DisplayProps) {
  const [isActive, setActive] = useTemporary<unknown>(3000);
  useWindowEvent("pointermove", setActive);
  useWindowEvent("pointerdown", setActive);
  useEffect(keepAwake, []);
  const link = remoteLink(client);
  return (
    <>
      <div class={`display-buttons card ${isActive ? "" : "idle"}`}>
        {client.room?.host && <IconButton icon="show" label="Show" onClick={toggleShow} />}
        <IconButton
          icon="sound"
          label={sound.label}
          pressed={sound.value}
          onClick={() => sound.onChange(!sound.value)}
        />
        <IconButton icon="fit" label="Full screen" onClick={enterFullScreen} />
        <IconButton icon="close" label="Leave display mode" onClick={leave} />
      </div>
      <figure class="join-card card over-room">
        <QrCode link={link} />
        <figcaption>
          <strong>{client.room?.controls?.length ? "Scan to play" : "Scan to launch a firework"}</strong>
          <span>{link.replace(/^https?:\/\//, "")}</span>
        </figcaption>
      </figure>
    </>
  );
}

export function enterFullScreen(): void {
  // A phone's browser may have no full screen, and the display is still of use without it.
  document.documentElement.requestFullscreen?.().catch(() => undefined);
}
