import type { RoomHandle } from "./handle.ts";

/**
 * Keeps a handle told of whether anyone can see `element`: its tab is showing, and it is not scrolled away, whether in
 * this page or in one that frames it. Returns a function that stops.
 */
export function followSight(handle: RoomHandle, element: Element): () => void {
  // A page of its own is in view from the start, and need not wait a frame to be told so.
  let isInView = window.top === window && element === document.documentElement;
  const tell = () => handle.setSeen(isInView && !document.hidden);
  const observer = new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
    tell();
  });
  observer.observe(element);
  document.addEventListener("visibilitychange", tell);
  tell();
  return () => {
    observer.disconnect();
    document.removeEventListener("visibilitychange", tell);
  };
}
