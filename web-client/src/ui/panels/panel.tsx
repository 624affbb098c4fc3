import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../widgets.tsx";

/** A sheet beside the room, which stays playable. It takes the focus, and gives it back when it closes. */
export function Panel({ title, close, children }: { title: string; close(): void; children: ComponentChildren }) {
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    sheet.current?.focus();
    return () => (opener as HTMLElement | null)?.focus();
  }, []);
  return (
    <aside ref={sheet} class="panel card" aria-label={title} tabIndex={-1}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      {children}
    </aside>
  );
}
