import { render } from "preact";
import { Room } from "../room.ts";
import { followSight } from "../sight.ts";
import { Embed } from "../ui/embed.tsx";
import { identity, isFramed, remember } from "../ui/identity.ts";
import { Viewer } from "../ui/viewer.tsx";

const query = new URLSearchParams(location.search);
const isEmbed = query.has("embed") || query.has("watch");

function enterAsVisitor(): Room {
  const visitor = identity();
  // A big screen is nobody, so it has no name and gets no ship or figure.
  const name = query.has("display") ? undefined : visitor.name;
  const room = new Room(location.href, { ...visitor, name, fillsPage: !isFramed });
  remember(room.client);
  return room;
}

const room = isEmbed ? new Room(location.href, { name: query.get("name") ?? undefined }) : enterAsVisitor();
followSight(room, document.documentElement);
Object.assign(window, { ballroom: room });
render(isEmbed ? <Embed room={room} watch={query.has("watch")} /> : <Viewer room={room} />, document.body);
