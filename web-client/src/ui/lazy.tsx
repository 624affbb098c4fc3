import type { FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";

/** A component whose script is loaded when it is first shown. `name` starts the sentence that says if that fails. */
export function lazy<Props extends object>(name: string, load: () => Promise<FunctionComponent<Props>>) {
  let loaded: FunctionComponent<Props> | undefined;
  return (props: Props) => {
    const [{ Loaded, hasFailed }, set] = useState({ Loaded: loaded, hasFailed: false });
    useEffect(() => {
      load().then(
        (component) => {
          loaded = component;
          set({ Loaded: loaded, hasFailed: false });
        },
        () => set({ Loaded: undefined, hasFailed: true }),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return <p class="note">{hasFailed ? `${name} could not be loaded. Reload the page to try again.` : "Loading…"}</p>;
  };
}
