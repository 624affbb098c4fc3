import { render } from "preact";
import { Player } from "../recording/player.ts";
import { paintCaptions } from "../ui/player/captions.ts";
import { PlayerPage } from "../ui/player/player-page.tsx";

const player = new Player();
player.renderer.decorations.add((painting) => paintCaptions(painting, player));
Object.assign(window, { ballroom: player });
render(<PlayerPage player={player} />, document.body);
