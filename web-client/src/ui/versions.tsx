import { useEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../client/client.ts";
import type { Version, VersionReason } from "../generated/protocol.ts";
import { readRoom } from "./files.ts";
import { type Report, useTemporary } from "./hooks.ts";
import { timeAgo } from "./time-ago.ts";
import { Button, Section } from "./widgets.tsx";

const OFFER_MS = 12_000;

/** What each kind of version is called in the list, and what the page says when one has just been kept. */
const WORDS: Record<VersionReason, [name: string, news?: string]> = {
  reset: ["Before a reset", "The scene was reset."],
  clear: ["Before clearing", "The room was cleared."],
  load: ["Before a new scene", "The scene was changed."],
  upload: ["Before opening a file", "A file was opened."],
  restore: ["Before going back", "An earlier version is back."],
  keep: ["Kept by the host"],
};

/** Offers the host a way back, for a few seconds after the room has been replaced or cleared. */
export function UndoOffer({ client }: { client: Client }) {
  const [offered, offer] = useTemporary<Version>(OFFER_MS);
  const { host, version: newest } = client.room ?? {};
  /** The newest version's number, from the moment that this page is the host's. */
  const known = useRef<number | undefined>(undefined);
  useEffect(() => {
    if (!host) return;
    if (newest && known.current !== undefined && newest.version > known.current) offer(newest);
    known.current = newest?.version ?? 0;
  });
  const news = offered && WORDS[offered.reason][1];
  return (
    <p class="pill offer" role="status">
      {offered && news && (
        <>
          {news}
          <button
            type="button"
            aria-label="Undo that"
            onClick={({ detail }) => detail < 2 && client.send({ type: "restore", version: offered.version })}
          >
            Undo
          </button>
        </>
      )}
    </p>
  );
}

/** The host's list of the room's earlier versions. */
export function Versions({ client, report }: { client: Client; report: Report }) {
  const [versions, setVersions] = useState<Version[]>([]);
  const newest = client.room?.version?.version;
  const asked = useRef<number | undefined>(undefined);
  useEffect(() => {
    if (asked.current === newest) return;
    asked.current = newest;
    readRoom(client, "versions")
      .then((response) => response.json())
      .then((list) => asked.current === newest && setVersions(list), report);
  });
  return (
    <Section title="Versions">
      <p class="note">The room is kept here each time that it starts over or is cleared.</p>
      <Button onClick={() => client.send({ type: "keep" })}>Keep this version</Button>
      <ul class="roster">
        {versions.map(({ version, time, reason, bodies }) => (
          <li key={version}>
            <span>
              {WORDS[reason][0]}
              <br />
              <small>{`${timeAgo(time * 1000)}, ${bodies.toLocaleString("en")} ${bodies === 1 ? "body" : "bodies"}`}</small>
            </span>
            {/* The list moves down when it is used, so a double click would choose another version. */}
            <Button once onClick={() => client.send({ type: "restore", version })}>
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
