import { render } from "preact";
import { Room } from "../room.ts";
import { identity, remember } from "../ui/identity.ts";
import { Viewer } from "../ui/viewer.tsx";

const room = new Room(location.href, { ...identity(), fillsPage: true });
remember(room.client);
Object.assign(window, { ballroom: room });
render(<Viewer room={room} />, document.body);
