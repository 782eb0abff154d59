import { signal } from "@preact/signals";
import { explain } from "../app/explain";

const SHOWN_MS = 5000;

const shown = signal<{ words: string; detail?: string } | undefined>(undefined);
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says something for a few seconds, over any screen. */
export function toast(words: string, detail?: string): void {
  shown.value = { words, detail };
  clearTimeout(timer);
  timer = setTimeout(() => (shown.value = undefined), SHOWN_MS);
}

export function toastError(error: unknown): void {
  const { words, detail } = explain(error);
  toast(words, detail);
}

export function Toast() {
  return (
    <div class="toast" aria-live="polite">
      {shown.value && (
        <p class="panel">
          {shown.value.words} <span class="muted">{shown.value.detail}</span>
        </p>
      )}
    </div>
  );
}
