import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { KEY_CURSOR_HELP } from "../input/key-cursor.ts";
import type { Room } from "../room.ts";
import { useSignal } from "./hooks.ts";
import { IconButton } from "./widgets.tsx";

/** Puts the room's canvas in the page. The room keeps within the padding that the style sheet gives the frame. */
export function Stage({ room, description }: { room: Room; description: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const {
    canvas,
    renderer: { camera },
  } = room;
  const [zoomed, setZoomed] = useState(false);
  useSignal(room.drawn, () => setZoomed(camera.zoom > 1));

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    element.append(canvas);
    const observer = new ResizeObserver(() => {
      const { paddingTop, paddingBottom, paddingLeft } = getComputedStyle(element);
      const [top, bottom, sides] = [paddingTop, paddingBottom, paddingLeft].map(Number.parseFloat);
      camera.insets = { top, bottom, sides };
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [canvas, camera]);

  useEffect(() => {
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `${description} ${KEY_CURSOR_HELP}`);
  }, [canvas, description]);

  return (
    <>
      <div ref={frame} class="stage" />
      {zoomed && (
        <div class="unzoom card">
          <IconButton icon="fit" label="Show the whole room" onClick={() => camera.move([0, 0], [0, 0], 0)} />
        </div>
      )}
    </>
  );
}
