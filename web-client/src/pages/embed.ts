import { RoomElement } from "../element.tsx";

/** The text of style.css, which the bundler fills in. */
declare const STYLES: string;

// A page may hold this script once for each room that was pasted into it.
if (!customElements.get("ballroom-room")) {
  RoomElement.styles.replaceSync(STYLES);
  customElements.define("ballroom-room", RoomElement);
}
