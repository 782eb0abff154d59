import { common } from "../app/strings";
import { entrantName, type EventProps, ownEntry, placeName, registering } from "./event";
import { t } from "./strings";
import "./tournament.css";

/** The field by seed, and by place once the final is decided. */
export function Entrants({ event, onManage }: EventProps & { onManage?: (entrantId: number) => void }) {
  const { bracket, settings } = event;
  const rows = event.entrants.map((entrant) => ({ entrant, ...bracket?.seeds[entrant.seed - 1] }));
  const finished = Boolean(bracket?.finishedAtMs);
  if (finished) rows.sort((a, b) => (a.place || Infinity) - (b.place || Infinity));
  const emptySeats = registering(event) ? (settings?.size ?? 0) - rows.length : 0;
  return (
    <section class="stack">
      <h2>{finished ? t.standings : t.entrants}</h2>
      <ol class="entrants">
        {rows.map(({ entrant, place, departure }) => (
          <li key={entrant.id}>
            <span class="seed">{finished ? (place ? placeName(place) : "–") : entrant.seed}</span>
            <span class="row">
              <bdi>{entrantName(entrant)}</bdi>
              {entrant === ownEntry(event) && <span class="tag gold">{common.you}</span>}
              {entrant.bot && <span class="tag muted">{t.bot}</span>}
              {!finished && !entrant.bot && !entrant.playerId && <span class="tag muted">{t.notJoined}</span>}
              {registering(event) && settings?.checkIn && entrant.checkedIn && (
                <span class="tag green">{t.checkedIn}</span>
              )}
              {departure ? <span class="tag red">{t.departures[departure]}</span> : null}
            </span>
            {onManage && (
              <button class="quiet small" aria-label={t.manageOne(entrant.name)} onClick={() => onManage(entrant.id)}>
                {t.manage}
              </button>
            )}
          </li>
        ))}
        {Array.from({ length: emptySeats }, (_, seat) => (
          <li key={-1 - seat} class="vacant muted">
            {t.emptySeat}
          </li>
        ))}
      </ol>
    </section>
  );
}
