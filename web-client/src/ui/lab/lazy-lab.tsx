import type { FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { LabProps } from "./lab.tsx";

let loaded: FunctionComponent<LabProps> | undefined;

/** The Lab and its workbench are a script of their own, which is loaded when they are first opened. */
export function LazyLab(props: LabProps) {
  const [{ Lab, hasFailed }, set] = useState({ Lab: loaded, hasFailed: false });
  useEffect(() => {
    import("./lab.tsx").then(
      (module) => {
        loaded = module.Lab;
        set({ Lab: loaded, hasFailed: false });
      },
      () => set({ Lab: undefined, hasFailed: true }),
    );
  }, []);
  if (Lab) return <Lab {...props} />;
  return <p class="note">{hasFailed ? "The Lab could not be loaded. Reload the page to try again." : "Loading…"}</p>;
}
