import { render } from "preact";
import { Room } from "../room.ts";
import { identity, remember } from "../ui/identity.ts";
import { Viewer } from "../ui/viewer.tsx";

const visitor = identity();
// A big screen is nobody, so it has no name and gets no ship or figure.
const name = new URLSearchParams(location.search).has("display") ? undefined : visitor.name;
const room = new Room(location.href, { ...visitor, name, fillsPage: true });
remember(room.client);
Object.assign(window, { ballroom: room });
render(<Viewer room={room} />, document.body);
