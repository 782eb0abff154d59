import { TournamentState } from "@matchd/client/schema/tournament";
import { type EventProps, roundNames, seeded } from "./event";
import { MatchCard } from "./MatchCard";
import { t } from "./strings";
import "./bracket.css";
import "./tournament.css";
import { Trophy } from "./Trophy";

/** The rounds side by side, under the champion once there is one. */
export function Bracket({ event, onRepair }: EventProps & { onRepair?: (match: number) => void }) {
  const { bracket } = event;
  if (!bracket) return null;
  const champion = seeded(event, bracket.championSeed);
  return (
    <>
      {bracket.finishedAtMs > 0n && event.state !== TournamentState.CANCELLED && (
        <section class="champion panel stack centre">
          <Trophy />
          <h2>
            {champion ? t.champion : t.noChampion} <bdi class="figure">{champion?.name}</bdi>
          </h2>
        </section>
      )}
      <div class="bracket" role="region" aria-label={t.bracket} tabIndex={0}>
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
