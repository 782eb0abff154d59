import { MatchState } from "@matchd/client/schema/bracket";
import { TournamentState } from "@matchd/client/schema/tournament";
import { useLayoutEffect, useRef } from "preact/hooks";
import { entrantName, type EventProps, roundNames, seeded } from "./event";
import { MatchCard } from "./MatchCard";
import { t } from "./strings";
import "./bracket.css";
import "./tournament.css";
import { Trophy } from "./Trophy";

/** The rounds side by side, under the champion once there is one. */
export function Bracket({ event, onRepair }: EventProps & { onRepair?: (match: number) => void }) {
  const { bracket } = event;
  // A phone has room for one round, so it shows the one that is being played.
  const rounds = useRef<HTMLDivElement>(null);
  const current = (bracket?.matches.find(({ state }) => state !== MatchState.DECIDED) ?? bracket?.matches.at(-1))
    ?.round;
  useLayoutEffect(() => {
    const round = rounds.current?.children[(current ?? 1) - 1];
    if (round instanceof HTMLElement) rounds.current?.scrollTo({ left: round.offsetLeft });
  }, [current]);
  if (!bracket) return null;
  const champion = seeded(event, bracket.championSeed);
  return (
    <>
      {bracket.finishedAtMs > 0n && event.state !== TournamentState.CANCELLED && (
        <section class="champion panel stack centre">
          <Trophy />
          <h2>
            {champion ? t.champion : t.noChampion} <bdi class="figure">{entrantName(champion)}</bdi>
          </h2>
        </section>
      )}
      <div ref={rounds} class="bracket" role="region" aria-label={t.bracket} tabIndex={0}>
        {roundNames(bracket.matches.length + 1).map((name, index) => {
          const matches = bracket.matches.filter(({ round }) => round === index + 1);
          return (
            <section key={index}>
              <h2>
                {name} <span class="muted fine">{t.bestOf(matches[0]?.bestOf ?? 1)}</span>
              </h2>
              <ol>
                {matches.map((match) => (
                  <li key={match.number}>
                    <MatchCard event={event} match={match} onRepair={onRepair} />
                  </li>
                ))}
              </ol>
            </section>
          );
        })}
      </div>
    </>
  );
}
