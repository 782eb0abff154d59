import { useId, useRef } from "preact/hooks";
import { common } from "../app/strings";
import { Action } from "./Action";

/** A button for what cannot be undone. It first says what will be lost. */
export function Irreversible({ label, loss, run }: { label: string; loss: string; run: () => Promise<unknown> }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = () => dialog.current?.close();
  return (
    <>
      <button type="button" class="small" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} class="panel irreversible" aria-labelledby={id}>
        <p id={id}>{loss}</p>
        <div class="row">
          <button type="button" onClick={close}>
            {common.cancel}
          </button>
          <Action class="primary" run={() => run().finally(close)}>
            {label}
          </Action>
        </div>
      </dialog>
    </>
  );
}
