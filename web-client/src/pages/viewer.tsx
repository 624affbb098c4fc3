import { render } from "preact";
import { RoomView } from "../room-view.ts";
import { Embed } from "../ui/embed.tsx";
import { identity, isFramed, remember, rememberPerson } from "../ui/identity.ts";
import { noteVisits } from "../ui/my-rooms.ts";
import { Viewer } from "../ui/viewer.tsx";
import { followVisibility } from "../visibility.ts";

const query = new URLSearchParams(location.search);
const isOverlay = query.has("overlay");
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

/** For a streaming program: only what moves, with nothing behind it and no controls. */
function enterAsOverlay(): RoomView {
  const room = new RoomView(location.href, { hostKey: identity().hostKey, isOverlay: true });
  rememberPerson(room.client);
  document.documentElement.className = "overlay-page";
  document.body.append(Object.assign(room.canvas, { inert: true }));
  return room;
}

const room = isOverlay ? enterAsOverlay() : isEmbed ? enterAsEmbed() : enterAsVisitor();
followVisibility(room, document.documentElement);
Object.assign(window, { ballroom: room });
if (!isOverlay)
  render(isEmbed ? <Embed room={room} watch={query.has("watch")} /> : <Viewer room={room} />, document.body);
