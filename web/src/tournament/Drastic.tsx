import { useState } from "preact/hooks";
import { Action } from "../ui/Action";
import { t } from "./strings";

/** A button for what is hard to undo. It takes two presses. */
export function Drastic({ run, children }: { run: () => Promise<unknown>; children: string }) {
  const [asked, setAsked] = useState(false);
  const press = async () => {
    setAsked(!asked);
    if (asked) await run();
  };
  return (
    <span onFocusOut={() => setAsked(false)}>
      <Action class={asked ? "primary" : undefined} run={press}>
        {asked ? t.really(children) : children}
      </Action>
    </span>
  );
}
