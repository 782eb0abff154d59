import { useState } from "preact/hooks";
import { common } from "../app/strings";
import { Action } from "./Action";
import { Dialog } from "./Dialog";

interface Props {
  label: string;
  loss: string;
  run: () => unknown;
  class?: string;
}

/** A button for what is hard to undo. It first says what will be lost. */
export function Irreversible({ label, loss, run, class: look }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <button type="button" class={look} onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog title={label} role="alertdialog" onClose={close}>
          <p>{loss}</p>
          <div class="row end">
            <button type="button" onClick={close}>
              {common.goBack}
            </button>
            <Action class="primary" run={() => Promise.resolve(run()).finally(close)}>
              {label}
            </Action>
          </div>
        </Dialog>
      )}
    </>
  );
}
