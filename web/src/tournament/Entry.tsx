import { MatchState } from "@matchd/client/schema/bracket";
import { type TournamentEntrant, TournamentState } from "@matchd/client/schema/tournament";
import { wordFor, worded } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { t as duel } from "../duel/strings";
import { Action } from "../ui/Action";
import { Irreversible } from "../ui/Irreversible";
import { toastError } from "../ui/Toast";
import { useLoad } from "../ui/useLoad";
import { readyUp, words } from "./CallBanner";
import { entrantName, type EventProps, nextMatchOf, ownEntry, placeName, registering, seeded } from "./event";
import { Select } from "./Form";
import { Deadline } from "./MatchCard";
import { t } from "./strings";

type Props = EventProps & { own: TournamentEntrant };

/** The player's own part in an event, and the one thing to do next. */
export function Entry({ event }: EventProps) {
  const own = ownEntry(event);
  if (event.state === TournamentState.CANCELLED) return <p class="panel">{t.cancelled}</p>;
  if (own) return registering(event) ? <Entered event={event} own={own} /> : <Playing event={event} own={own} />;
  if (!registering(event)) return null;
  const full = event.entrants.filter(({ bot }) => !bot).length === event.settings?.size;
  const shut = event.settings?.inviteOnly ? t.inviteOnly : full ? t.full : "";
  if (shut && event.desk) return null;
  return (
    <div class="panel row spread">
      <p>{shut || t.open}</p>
      {!shut && (
        <Action class="primary" run={() => client().tournaments.signUp({ tournamentId: event.id })}>
          {t.signUp}
        </Action>
      )}
    </div>
  );
}

async function choicesIn({ settings }: EventProps["event"]): Promise<string[]> {
  if (settings?.ownDecks) return (await client().profile.getProfile({})).profile?.decks.map(({ name }) => name) ?? [];
  if (settings?.game === "battle") return (await client().battle.getCatalog({})).roster.map(({ name }) => name);
  return (await client().lobby.listGames({})).games.find(({ name }) => name === settings?.game)?.choices ?? [];
}

function Entered({ event, own }: Props) {
  const tournamentId = event.id;
  const choices = useLoad(() => choicesIn(event), [event.settings?.ownDecks]).value ?? [];
  const mustCheckIn = event.settings?.checkIn && !own.checkedIn;
  return (
    <div class="panel stack">
      <h2>{t.enteredAs(own.name)}</h2>
      <p class="muted">{mustCheckIn ? t.checkInWhy : t.stayNear}</p>
      <div class="row foot">
        <Select
          label={t.playAs}
          value={own.choice}
          options={["", ...choices].map((name) => [name, name ? worded(wordFor(duel.fighters, name)) : t.byDefault])}
          onChange={(choice) => void client().tournaments.signUp({ tournamentId, choice }).catch(toastError)}
        />
        {mustCheckIn && (
          <Action class="primary" run={() => client().tournaments.checkIn({ tournamentId })}>
            {t.checkIn}
          </Action>
        )}
        <Irreversible
          label={t.withdraw}
          loss={t.withdrawLoss}
          run={() => client().tournaments.withdraw({ tournamentId })}
        />
      </div>
    </div>
  );
}

function Playing({ event, own }: Props) {
  const match = nextMatchOf(event, own.seed);
  const { place = 0, departure } = event.bracket?.seeds[own.seed - 1] ?? {};
  const called = match?.state === MatchState.CALLED;
  const ready = match?.sides.some((side) => side.seed === own.seed && side.ready) ?? false;
  if (!match || departure)
    return place === 1 ? null : <p class="panel">{place ? t.placed(placeName(place)) : t.out}</p>;

  const opponent = entrantName(seeded(event, match.sides.find(({ seed }) => seed !== own.seed)?.seed));
  const stopped = match.held || event.bracket?.paused;
  return (
    <div class={called ? "panel row spread summons" : "panel row spread"}>
      <div>
        <h2 aria-live="polite">
          {called ? (ready ? t.youAreReady : words.called) : match.roomId ? common.called : t.waitingForOpponent}
        </h2>
        <p class="muted">
          {opponent ? words.against(opponent) : t.stayNear}{" "}
          {called && (
            <>
              {stopped ? t.clockStopped : ready ? t.opensWhenReady : t.readyOrForfeit}{" "}
              <Deadline event={event} match={match} />
            </>
          )}
        </p>
      </div>
      <div class="row">
        {called && !ready && (
          <Action class="primary" run={() => readyUp(event.id)}>
            {words.readyUp}
          </Action>
        )}
        <Irreversible
          label={t.withdraw}
          loss={t.withdrawLoss}
          run={() => client().tournaments.withdraw({ tournamentId: event.id })}
        />
      </div>
    </div>
  );
}
