import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { useTemporary } from "../hooks.ts";
import { QrCode, remoteLink, shareLink } from "../qr-code.tsx";
import { Button, Choice, Section } from "../widgets.tsx";

export function Share({ client, display }: { client: Client; display(): void }) {
  const [remote, setRemote] = useState(false);
  const [showsHostLink, setShowsHostLink] = useState(false);
  if (showsHostLink) return <HostLink client={client} hide={() => setShowsHostLink(false)} />;
  const link = remote ? remoteLink(client) : shareLink(client);
  const frame = `<iframe src="${shareLink(client)}?embed" title="Ballroom" style="width: 100%; aspect-ratio: 16 / 9; border: 0"></iframe>`;
  return (
    <>
      <Choice
        label="Link to"
        value={remote}
        onChange={setRemote}
        options={[
          [false, "The room"],
          [true, "Firework remote"],
        ]}
      />
      <QrCode link={link} />
      <Copyable label="Link" text={link} primary />
      <Section title="Party">
        <p class="note">
          Fill a big screen with the room. Guests scan the code in its corner and launch fireworks from their phones.
        </p>
        <Button onClick={display}>Start display mode</Button>
      </Section>
      <Section title="Hand out copies">
        <p class="note">
          {client.room?.locked
            ? "While the room is locked, this link works only for those who have been in it."
            : "Each person who opens this link gets a room of their own, as this one is at that moment."}
        </p>
        <Copyable label="Address that hands out copies" text={`${shareLink(client)}/copy`} />
      </Section>
      {client.room?.host && (
        <Section title="Host from another device">
          <Button onClick={() => setShowsHostLink(true)}>Show the host link</Button>
        </Section>
      )}
      <Section title="In your own page">
        <Copyable label="HTML to embed this room" text={frame} />
      </Section>
    </>
  );
}

/** It takes the place of the guests' link and code, so that the two are never confused. */
function HostLink({ client, hide }: { client: Client; hide(): void }) {
  const link = `${shareLink(client)}#${new URLSearchParams({ key: client.options.hostKey ?? "" })}`;
  return (
    <>
      <p class="pill warning">Anyone who has this link is a host.</p>
      <QrCode link={link} />
      <Copyable label="Host link" text={link} />
      <Button onClick={hide}>Hide the host link</Button>
    </>
  );
}

function Copyable({ label, text, primary }: { label: string; text: string; primary?: boolean }) {
  const [copied, setCopied] = useTemporary<boolean>(2000);
  const field = useRef<HTMLInputElement>(null);
  const copy = () => {
    field.current?.select();
    // The clipboard API is missing over plain HTTP, which is what a party's Wi-Fi has.
    setCopied(document.execCommand("copy"));
  };
  return (
    <div class="row">
      <input ref={field} aria-label={label} readOnly value={text} />
      <Button class={primary ? "button primary" : "button"} onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
