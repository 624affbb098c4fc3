import { render } from "preact";
import { RoomView } from "./room-view.ts";
import { Embed, NoRoom } from "./ui/embed.tsx";
import { followVisibility } from "./visibility.ts";

/** `<ballroom-room src="…" name="…" watch>`: a room in someone else's page. docs/embed.md is its manual. */
export class RoomElement extends HTMLElement {
  static readonly observedAttributes = ["src", "name", "watch"];
  /** One sheet serves every element. Unlike a `<style>`, it works under any content security policy. */
  static readonly styles = new CSSStyleSheet();

  readonly #root = this.attachShadow({ mode: "open" });
  #room?: RoomView;
  /** Present while the element is in a page. */
  #leave?: () => void;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [RoomElement.styles];
  }

  /** The room's handle, if `src` is an address. It stays the same object until `src` changes. */
  get ballroom(): RoomView | undefined {
    this.#room ??= roomAt(this.getAttribute("src")?.trim(), this.getAttribute("name") ?? undefined);
    return this.#room;
  }

  connectedCallback(): void {
    if (!this.#leave) this.#enter();
  }

  disconnectedCallback(): void {
    this.#room?.cancelInput();
    // An element that is only being moved is back by then, and keeps its socket.
    queueMicrotask(() => this.isConnected || this.#leave?.());
  }

  attributeChangedCallback(attribute: string, before: string | null, value: string | null): void {
    if (value === before) return;
    const isInPage = this.#leave !== undefined;
    if (attribute === "name" && value) this.#room?.client.rename(value);
    if (attribute === "watch" && isInPage) this.#render();
    if (attribute !== "src") return;
    this.#leave?.();
    this.#room = undefined;
    if (isInPage) this.#enter();
  }

  #enter(): void {
    const room = this.ballroom;
    const stopFollowing = room && followVisibility(room, this);
    this.#render();
    this.#leave = () => {
      this.#leave = undefined;
      stopFollowing?.();
      room?.close();
      render(null, this.#root);
    };
  }

  #render(): void {
    const room = this.ballroom;
    render(room ? <Embed room={room} watch={this.hasAttribute("watch")} /> : <NoRoom />, this.#root);
  }
}

function roomAt(src: string | undefined, name: string | undefined): RoomView | undefined {
  try {
    return src ? new RoomView(new URL(src, document.baseURI), { name }) : undefined;
  } catch (error) {
    console.error(error);
    return undefined;
  }
}
