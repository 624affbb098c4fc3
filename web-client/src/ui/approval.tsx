import { useEffect, useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import type { Submission } from "../generated/protocol.ts";
import { useSignal, useTemporary } from "./hooks.ts";
import { PictureView } from "./picture.tsx";
import { Button } from "./widgets.tsx";

/** A new message cannot be approved for this long, so that a double tap does not let through one that nobody read. */
const READING_MS = 600;
const VERDICT_MS = 6000;

/** For the host: the message that has waited longest. */
export function ApprovalCard({ client }: { client: Client }) {
  const { submission, waiting = 0 } = client.room ?? {};
  return submission ? <Card key={submission.submission} client={client} shown={submission} waiting={waiting} /> : null;
}

function Card({ client, shown, waiting }: { client: Client; shown: Submission; waiting: number }) {
  const { submission, name, launch } = shown;
  const [isRead, setRead] = useState(false);
  useEffect(() => void setTimeout(setRead, READING_MS, true), []);
  const decide = (type: "approve" | "refuse") => () => client.send({ type, submission });
  return (
    <fieldset class="approval card" aria-label="A message to approve">
      <small>
        From <bdi>{name}</bdi>
        {waiting > 1 && ` · ${waiting - 1} more waiting`}
      </small>
      {launch.picture && <PictureView picture={launch.picture} />}
      {launch.text && <p dir="auto">{launch.text}</p>}
      <div class="buttons">
        <Button class="button danger" disabled={!isRead} onClick={decide("refuse")}>
          Refuse
        </Button>
        <Button class="button primary" disabled={!isRead} onClick={decide("approve")}>
          Approve
        </Button>
      </div>
    </fieldset>
  );
}

/** For a guest: what has become of their message. */
export function ApprovalNotice({ client }: { client: Client }) {
  const [verdict, show] = useTemporary<string>(VERDICT_MS);
  useSignal(client.events, (event) => {
    if (event.event === "submitted") show("Sent to the host for approval");
    if (event.event === "reviewed") show(event.approved ? "Approved. Look up!" : "The host did not approve that one");
  });
  return (
    <p class="pill" role="status">
      {verdict}
    </p>
  );
}
