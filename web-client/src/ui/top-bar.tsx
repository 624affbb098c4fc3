import type { Client } from "../client/client.ts";
import { Icon } from "./icons.tsx";
import { PeopleButton } from "./panels/people.tsx";
import { IconButton } from "./widgets.tsx";

export type PanelName = "People" | "Share" | "Lab" | "Show" | "Settings";

interface TopBarProps {
  client: Client;
  title: string;
  panel?: PanelName;
  toggle(panel: PanelName): void;
  openGallery(): void;
}

export function TopBar({ client, title, panel, toggle, openGallery }: TopBarProps) {
  const opens = (name: PanelName) => ({ pressed: panel === name, onClick: () => toggle(name) });
  return (
    <header class="top-bar">
      <div class="card over-room">
        <img src={client.address.resolve("assets/icon.svg")} alt="Ballroom" width="24" height="24" />
        <h1 dir="auto">{title}</h1>
        <button type="button" class="icon-button" aria-label="Scenes" aria-haspopup="dialog" onClick={openGallery}>
          <Icon name="scenes" />
          <span class="wide">Scenes</span>
        </button>
      </div>
      <nav class="card over-room" aria-label="Room">
        <PeopleButton client={client} {...opens("People")} />
        {client.room?.host && <IconButton icon="show" label="Show" {...opens("Show")} />}
        <IconButton icon="lab" label="Lab" {...opens("Lab")} />
        <IconButton icon="settings" label="Settings" {...opens("Settings")} />
        <button
          type="button"
          class="icon-button primary"
          aria-label="Share"
          aria-pressed={panel === "Share"}
          onClick={() => toggle("Share")}
        >
          <Icon name="share" />
          <span class="wide">Share</span>
        </button>
      </nav>
    </header>
  );
}
