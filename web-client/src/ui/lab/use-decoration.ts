import { useLayoutEffect } from "preact/hooks";
import type { Decoration } from "../../paint/renderer.ts";
import type { RoomView } from "../../room-view.ts";

/** Draws over the room, for this viewer alone, until the next render. */
export function useDecoration({ renderer }: RoomView, decoration: Decoration | undefined): void {
  useLayoutEffect(() => {
    if (!decoration) return;
    renderer.decorations.add(decoration);
    return () => void renderer.decorations.delete(decoration);
  }, [renderer, decoration]);
}
