import { type BracketMatch, type BracketSide, Decision, MatchState } from "@matchd/client/schema/bracket";
import { common } from "../app/strings";
import { Clock } from "./Clock";
import { closed, entrantName, type EventProps, ownEntry, seeded } from "./event";
import { t } from "./strings";

type Props = EventProps & { match: BracketMatch };

export function Deadline({ event, match }: Props) {
  const stopped = match.deadlineAtMs === 0n;
  return (
    <Clock leftMs={Number(stopped ? match.deadlineLeftMs : match.deadlineAtMs - event.asOfMs)} stopped={stopped} />
  );
}

export function MatchCard({ event, match, onRepair }: Props & { onRepair?: (match: number) => void }) {
  const own = ownEntry(event);
  const seated = match.sides.some(({ seed }) => seed === own?.seed);
  const live = match.state === MatchState.PLAYING;
  const called = match.state === MatchState.CALLED && !closed(event);
  const replays = event.settings?.game === "battle";
  const repairable = match.state !== MatchState.DECIDED || match.decision !== Decision.BYE;
  return (
    <div class={`bout ${live ? "playing" : called ? "called" : ""}`} role="group" aria-label={t.match(match.number)}>
      <div class="bout-head">
        <span>#{match.number}</span>
        <span class="bout-state">
          {live && <b>● {t.live}</b>}
          {called && (
            <>
              {match.held ? t.held : t.called} <Deadline event={event} match={match} />
            </>
          )}
          {match.held && match.state === MatchState.WAITING && t.held}
          {t.decisions[match.decision]}
        </span>
        {live && <a href={`/${seated ? "room" : "watch"}/${match.roomId}`}>{seated ? t.play : t.watch}</a>}
        {!live &&
          match.games.map(({ roomId }, index) => (
            <a
              key={roomId}
              class="muted"
              href={`/${replays ? "replay" : "watch"}/${roomId}`}
              aria-label={t.game(index + 1)}
              title={t.game(index + 1)}
            >
              G{index + 1}
            </a>
          ))}
        {onRepair && repairable && (
          <button class="quiet" aria-label={t.manageMatch(match.number)} onClick={() => onRepair(match.number)}>
            {t.manage}
          </button>
        )}
      </div>
      {match.sides.map((side, index) => (
        <Side key={index} event={event} match={match} side={side} />
      ))}
    </div>
  );
}

function Side({ event, match, side }: Props & { side: BracketSide }) {
  const entrant = seeded(event, side.seed);
  if (!entrant)
    return (
      <div class="bout-side lost">
        <span class="seed" />
        <i>{side.bye ? t.bye : t.undecided}</i>
      </div>
    );
  const won = match.winnerSeed === side.seed;
  const lost = match.state === MatchState.DECIDED && !won;
  return (
    <div class={`bout-side ${won ? "won" : lost ? "lost" : ""}`}>
      <span class="seed">{side.seed}</span>
      <bdi title={entrantName(entrant)}>{entrantName(entrant)}</bdi>
      {entrant === ownEntry(event) && <span class="tag gold">{common.you}</span>}
      {side.ready && match.state === MatchState.CALLED && <span class="tag green">{t.ready}</span>}
      {won && (
        <span role="img" aria-label={t.winner}>
          ✓
        </span>
      )}
      {(match.state === MatchState.PLAYING || match.sides.some(({ wins }) => wins > 0)) && <b>{side.wins}</b>}
    </div>
  );
}
