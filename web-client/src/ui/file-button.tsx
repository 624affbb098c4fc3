import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface FileButtonProps {
  children: ComponentChildren;
  onFile(file: File): void;
  accept?: string;
  class?: string;
  disabled?: boolean;
  "aria-label"?: string;
}

/** A button that asks for a file. Choosing the same file twice counts twice. */
export function FileButton({ children, onFile, accept, ...button }: FileButtonProps) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class="button" {...button} onClick={() => picker.current?.click()}>
        {children}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        accept={accept}
        onChange={({ currentTarget }) => {
          for (const file of currentTarget.files ?? []) onFile(file);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
