import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../geometry.ts";
import { KEY_CURSOR_HELP } from "../input/key-cursor.ts";
import type { RoomView } from "../room-view.ts";
import { useSignal } from "./hooks.ts";
import { IconButton } from "./widgets.tsx";

/** A room is offered a closer look when the canvas is this many times as tall as it. */
const SMALL_ROOM = 1.8;

interface RoomCanvasProps {
  room: RoomView;
  title: string;
  hint?: string;
  /** It takes no input and no focus, so a page scrolls over it as over a picture. */
  inert?: boolean;
}

/** Puts the room's canvas in the page. The room keeps within the padding that the style sheet gives the frame. */
export function RoomCanvas({ room, title, hint = "", inert = false }: RoomCanvasProps) {
  const frame = useRef<HTMLDivElement>(null);
  const {
    canvas,
    renderer: { camera },
  } = room;
  const [view, setView] = useState<"zoomed" | "small" | "whole">("whole");
  useSignal(room.drawn, () => setView(camera.zoom > 1 ? "zoomed" : camera.zoomToFill > SMALL_ROOM ? "small" : "whole"));
  const zoomBy = (factor: number) => {
    const middle: Point = [camera.width / 2, camera.height / 2];
    camera.move(middle, middle, factor);
  };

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

  useLayoutEffect(() => {
    canvas.inert = inert;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `${title}. ${hint} ${KEY_CURSOR_HELP}`);
  }, [canvas, title, hint, inert]);

  return (
    <>
      <div ref={frame} class="room-canvas" {...(inert && { role: "img", "aria-label": title })} />
      {view !== "whole" && (
        <div class={`zoom card ${view === "small" ? "closer" : ""}`}>
          {view === "zoomed" ? (
            <IconButton icon="fit" label="Show the whole room" onClick={() => zoomBy(0)} />
          ) : (
            <IconButton icon="closer" label="Fill the screen" onClick={() => zoomBy(camera.zoomToFill)} />
          )}
        </div>
      )}
    </>
  );
}
