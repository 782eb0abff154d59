import { signal } from "@preact/signals";

/** The server's links put their path in the fragment, which keeps a code out of every request and log. */
const current = () =>
  new URL(location.hash.startsWith("#/") ? location.origin + location.hash.slice(1) : location.href);

export const address = signal(current());

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.value = current();
}

/** The pattern's :names and the query, or undefined if the URL is another's. */
export function match(pattern: string, url: URL): Record<string, string> | undefined {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`, "i").exec(url.pathname);
  if (!found) return undefined;
  // URLSearchParams decodes, and leaves a broken escape as it is where decodeURIComponent would throw.
  const named = Object.entries(found.groups ?? {}).map(([name, value]) => `${name}=${value}`);
  return Object.fromEntries([...url.searchParams, ...new URLSearchParams(named.join("&"))]);
}

addEventListener("popstate", () => (address.value = current()));

// A plain link within the page needs no reload.
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (link?.origin !== location.origin || modified || link.target || link.hasAttribute("download")) return;
  event.preventDefault();
  navigate(link.href);
});
