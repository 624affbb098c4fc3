import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box } from "../geometry.ts";
import { KEY_CURSOR_HELP } from "../input/key-cursor.ts";
import type { RoomView } from "../room-view.ts";
import { useSignal } from "./hooks.ts";
import { Icon } from "./icons.tsx";

interface RoomCanvasProps {
  room: RoomView;
  title: string;
  hint?: string;
  /** It takes no input and no focus, so a page scrolls over it as over an image. */
  inert?: boolean;
}

/**
 * Puts the room's canvas in the page. The canvas covers its container, and the room keeps to the place that the style
 * sheet gives this element. Text in the room keeps clear of the elements of the class `over-room`.
 */
export function RoomCanvas({ room, title, hint = "", inert = false }: RoomCanvasProps) {
  const viewport = useRef<HTMLDivElement>(null);
  const { canvas, renderer } = room;

  useLayoutEffect(() => viewport.current?.append(canvas), [canvas]);

  // It has no dependencies, since any render may have added or removed a control.
  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element) return;
    const controls = [...(element.parentElement?.querySelectorAll(".over-room") ?? [])];
    const boxOf = (part: Element): Box => {
      const rect = part.getBoundingClientRect();
      const [left, top] = room.onCanvas({ clientX: rect.left, clientY: rect.top });
      const [right, bottom] = room.onCanvas({ clientX: rect.right, clientY: rect.bottom });
      return { left, top, right, bottom };
    };
    const measure = () => {
      const [inner, outer] = [boxOf(element), boxOf(canvas)];
      renderer.camera.insets = { ...inner, right: outer.right - inner.right, bottom: outer.bottom - inner.bottom };
      renderer.camera.obstacles = controls.map(boxOf);
    };
    const observer = new ResizeObserver(measure);
    for (const part of [element, ...controls]) observer.observe(part);
    return () => observer.disconnect();
  });

  useLayoutEffect(() => {
    canvas.inert = inert;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", `${title}. ${hint} ${KEY_CURSOR_HELP}`);
  }, [canvas, title, hint, inert]);

  return <div ref={viewport} class="room-canvas" {...(inert && { role: "img", "aria-label": title })} />;
}

const ZOOM_BUTTONS = {
  whole: { icon: "fit", label: "Show the whole room", caption: "Whole room" },
  fill: { icon: "closer", label: "Fill the screen", caption: "Fill the screen" },
} as const;

/** Switches between the whole room and a closer view. It is absent where the whole room is large enough. */
export function ZoomButton({ room, offersFill }: { room: RoomView; offersFill: boolean }) {
  const { camera } = room.renderer;
  const [offer, setOffer] = useState<keyof typeof ZOOM_BUTTONS>();
  useSignal(room.drawn, () => {
    const canFill = offersFill && camera.isRoomAStrip && camera.span[1] > 1.1 * camera.worldSize[1];
    setOffer(camera.zoom > 1 ? "whole" : canFill ? "fill" : undefined);
  });
  const { icon, label, caption } = ZOOM_BUTTONS[offer ?? "whole"];
  return (
    <button
      type="button"
      class={`zoom card over-room ${offer ?? ""}`}
      hidden={!offer}
      aria-label={label}
      onClick={() => offer && camera.setFraming(offer)}
    >
      <Icon name={icon} />
      <span>{caption}</span>
    </button>
  );
}
