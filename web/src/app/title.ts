import { effect, signal } from "@preact/signals";

export const pageTitle = signal("");
/** Goes before the title while something needs the player, so that a hidden tab shows it. */
export const titleAlert = signal("");

effect(() => {
  document.title = [titleAlert.value && `● ${titleAlert.value}`, pageTitle.value, "matchd"].filter(Boolean).join(" · ");
});
