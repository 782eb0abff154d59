import { ExportFormat } from "@matchd/client/schema/tournament";
import { useState } from "preact/hooks";
import { language } from "../app/language";
import { CopyLink } from "../ui/CopyLink";
import { Download } from "./Download";
import type { EventProps } from "./event";
import { Select } from "./Form";
import { tokenFor } from "./organise";
import { t } from "./strings";

/** An event's links and files. It starts closed, so that a shared screen does not show the co-organiser's link. */
export function Share({ event }: EventProps) {
  const [link, setLink] = useState("");
  const stream = (player?: string) =>
    new URL(
      `/stream?${new URLSearchParams({ tournament: event.id, ...(player && { player }), lang: language.value }).toString()}`,
      event.link,
    ).href;
  const token = tokenFor(event.id);
  const links: [string, string][] = [
    [event.link, t.publicLink],
    [stream(), t.streamLink],
    ...event.entrants.flatMap<[string, string]>(({ playerId, name }) =>
      playerId ? [[stream(playerId), t.streamOf(name)]] : [],
    ),
  ];
  if (token) links.push([`${event.link}/organise/${token}`, t.organiserLink]);
  const [href, label] = links.find(([known]) => known === link) ?? [event.link, t.publicLink];
  return (
    <details class="panel">
      <summary>{t.share}</summary>
      <div class="stack">
        <Select label={t.linkFor} value={href} options={links} onChange={setLink} />
        <CopyLink label={label} href={href} />
        {event.bracket && (
          <div class="row ruled">
            <Download event={event} format={ExportFormat.STANDINGS_CSV}>
              {t.standingsCsv}
            </Download>
            <Download event={event} format={ExportFormat.MATCHES_CSV}>
              {t.matchesCsv}
            </Download>
            <Download event={event} format={ExportFormat.BRACKETS_VIEWER}>
              {t.viewerJson}
            </Download>
          </div>
        )}
      </div>
    </details>
  );
}
