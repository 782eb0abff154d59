import { address } from "../app/router";

/** Links between sister screens, as [path, label]. */
export function Tabs({ label, links }: { label: string; links: [string, string][] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {links.map(([path, words]) => (
        <a key={path} href={path} aria-current={path === address.value.pathname ? "page" : undefined}>
          {words}
        </a>
      ))}
    </nav>
  );
}
