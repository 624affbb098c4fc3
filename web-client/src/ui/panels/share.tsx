import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/client.ts";
import { useFleeting } from "../hooks.ts";
import { QrCode, remoteLink, shareLink } from "../qr-code.tsx";
import { Button, Choice, Section } from "../widgets.tsx";

export function Share({ client, display }: { client: Client; display(): void }) {
  const [remote, setRemote] = useState(false);
  const [copied, setCopied] = useFleeting<boolean>(2000);
  const field = useRef<HTMLInputElement>(null);
  const link = remote ? remoteLink(client) : shareLink(client);
  const copy = () => {
    field.current?.select();
    // The clipboard API is missing over plain HTTP, which is what a party's Wi-Fi has.
    setCopied(document.execCommand("copy"));
  };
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
      <div class="row">
        <input ref={field} aria-label="Link" readOnly value={link} />
        <Button class="button primary" onClick={copy}>
          {copied ? "Copied" : "Copy"}
        </Button>
      </div>
      <Section title="Party">
        <p class="note">
          Fill a big screen with the room. Guests scan the code in its corner and launch fireworks from their phones.
        </p>
        <Button onClick={display}>Start display mode</Button>
      </Section>
    </>
  );
}
