import { type Signal, signal } from "@preact/signals";

/** Set once the browser has refused to keep something. The value then lasts until the page is closed. */
export const storageFailed = signal(false);

/** A signal that outlives the page, and follows other tabs. What fails the check counts as absent. */
export function stored<T>(name: string, initial: T, check: (value: unknown) => boolean): Signal<T> {
  const key = `matchd.${name}`;
  const read = (): T => {
    try {
      const value: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
      return value !== null && check(value) ? (value as T) : initial;
    } catch {
      return initial;
    }
  };
  let kept = read();
  const value = signal(kept);
  addEventListener("storage", (event) => {
    if (event.key === key) value.value = kept = read();
  });
  value.subscribe((next) => {
    if (next === kept) return;
    try {
      localStorage.setItem(key, JSON.stringify((kept = next)));
    } catch {
      storageFailed.value = true;
    }
  });
  return value;
}

export const isText = (value: unknown): boolean => typeof value === "string";
