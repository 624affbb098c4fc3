import type { RoomHandle } from "./room-handle.ts";

/**
 * Reports to a handle whether `element` is visible: its tab is showing, and it is not scrolled away, whether in
 * this page or in one that frames it. Returns a function that stops.
 */
export function followVisibility(handle: RoomHandle, element: Element): () => void {
  // A top-level page is visible from the start, so it does not wait for the observer.
  let isInView = window.top === window && element === document.documentElement;
  const tell = () => handle.setVisible(isInView && !document.hidden);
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
