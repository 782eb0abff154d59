import { formatTime } from "../app/language";
import { client } from "../app/session";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { ownEntry, pathOf, registering, stateName, summary } from "./event";
import { t } from "./strings";
import "./tournament.css";
import { Trophy } from "./Trophy";

const REFRESH_MS = 5000;

export default function Tournaments() {
  const listing = useLoad(() => client().tournaments.listTournaments({}), [], REFRESH_MS);
  return (
    <Page title={t.title} lead={t.lead}>
      <div class="row">
        <a class="button primary" href="/tournaments/new">
          {t.create}
        </a>
      </div>
      <Loaded from={listing}>
        {({ tournaments }) =>
          tournaments.length === 0 ? (
            <Empty>
              <Trophy />
              <p>{t.empty}</p>
            </Empty>
          ) : (
            <ul class="grid">
              {tournaments.map((event) => (
                <li key={event.id}>
                  <a class="event panel stack" href={pathOf(event.id)}>
                    <h2>
                      <bdi>{event.settings?.name}</bdi>
                    </h2>
                    <span class="row muted fine">
                      <span class="tag">{stateName(event)}</span>
                      {summary(event)}
                      {ownEntry(event) && <span class="tag gold">{t.entered}</span>}
                    </span>
                    {registering(event) && event.settings?.startsAtMs ? (
                      <span class="muted fine">{t.startsAt(formatTime(event.settings.startsAtMs))}</span>
                    ) : null}
                  </a>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}
