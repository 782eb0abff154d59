import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { pageTitle } from "../app/title";

interface Props {
  title: string;
  lead?: string;
  /** Keeps the heading for screen readers alone. */
  headless?: boolean;
  children: ComponentChildren;
}

/** A screen's frame. It names the tab, and moves the focus to its heading as a page load would. */
export function Page({ title, lead, headless, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    pageTitle.value = title;
  }, [title]);
  return (
    <div class="stack">
      <h1 ref={heading} tabIndex={-1} class={headless ? "unseen" : undefined}>
        {title}
      </h1>
      {lead && <p class="muted">{lead}</p>}
      {children}
    </div>
  );
}
