import { render } from "preact";
import { RoomView } from "../room-view.ts";
import { Embed } from "../ui/embed.tsx";
import { identity, isFramed, remember, rememberPerson } from "../ui/identity.ts";
import { noteVisits } from "../ui/my-rooms.ts";
import { Viewer } from "../ui/viewer.tsx";
import { followVisibility } from "../visibility.ts";

const query = new URLSearchParams(location.search);
const isEmbed = query.has("embed") || query.has("watch");

function enterAsVisitor(): RoomView {
  const visitor = identity();
  // A big screen is not a player, so it has no name and gets no ship or figure.
  const name = query.has("display") ? undefined : visitor.name;
  const room = new RoomView(location.href, { ...visitor, name, fillsPage: !isFramed });
  remember(room.client);
  noteVisits(room);
  return room;
}

function enterAsEmbed(): RoomView {
  const room = new RoomView(location.href, { name: query.get("name") ?? undefined });
  rememberPerson(room.client);
  return room;
}

const room = isEmbed ? enterAsEmbed() : enterAsVisitor();
followVisibility(room, document.documentElement);
Object.assign(window, { ballroom: room });
render(isEmbed ? <Embed room={room} watch={query.has("watch")} /> : <Viewer room={room} />, document.body);
