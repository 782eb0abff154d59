import type { Event } from "@matchd/client/schema/modes";
import { formatTime, worded } from "../app/language";
import { client } from "../app/session";
import { useNotice } from "../app/useNotice";
import { CreatureCard } from "../collection/CreatureCard";
import { DeckPicker } from "../collection/DeckPicker";
import { Hub } from "../collection/Hub";
import { enter } from "../lobby/entry";
import { Action } from "../ui/Action";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { FirstClear } from "./FirstClear";
import { entry } from "./start";
import { t, tabs } from "./strings";

/** Events open and close by the clock, with no notice. */
const REFRESH_MS = 60_000;

export default function Events() {
  const listed = useLoad(() => client().modes.listEvents({}), [], REFRESH_MS);
  useNotice("settled", listed.reload);
  return (
    <Hub title={t.events} lead={t.eventsLead} tabs={tabs()}>
      {(profile) => (
        <Loaded from={listed}>
          {({ events }) =>
            events.length === 0 ? (
              <p class="vacancy">{t.noEvents}</p>
            ) : (
              <>
                <div class="row spread">
                  <h2>{t.schedule}</h2>
                  <DeckPicker profile={profile} />
                </div>
                <div class="cards">
                  {events.map((event) => (
                    <EventCard key={event.id} event={event} />
                  ))}
                </div>
              </>
            )
          }
        </Loaded>
      )}
    </Hub>
  );
}

function EventCard({ event }: { event: Event }) {
  const { id: eventId, open, cleared } = event;
  return (
    <CreatureCard
      title={worded(event.name)}
      creature={event.enemy}
      tags={[t.difficulties[event.difficulty] ?? "", cleared && t.cleared]}
      dimmed={!open}
    >
      <p class="muted fine">{worded(event.description)}</p>
      {!cleared && <FirstClear reward={event.firstClear} />}
      <p class="fine">{open ? t.closes(formatTime(event.closesAtMs)) : t.opens(formatTime(event.opensAtMs))}</p>
      {open && (
        <Action class="primary" run={() => enter(client().modes.startEvent({ eventId, entry: entry() }))}>
          {cleared ? t.fightAgain : t.fight}
        </Action>
      )}
    </CreatureCard>
  );
}
