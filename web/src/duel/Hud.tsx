import { type DuelEnding, type DuelIntro, DuelPhase, type DuelView } from "@matchd/client/schema/duel";
import type { Player } from "@matchd/client/schema/rooms";
import { common, nameOf } from "../app/strings";
import { Meter } from "../ui/Meter";
import { t } from "./strings";

export const FRAMES_PER_SECOND = 60;
/** A break ends with the same count as the set begins with. */
const COUNT_SECONDS = 3;

export const secondsLeft = (view: DuelView): number => Math.ceil(view.framesLeft / FRAMES_PER_SECOND);

/** Changes when anything that the Hud shows does. */
export const hudKey = (view: DuelView): string =>
  [view.phase, view.round, secondsLeft(view), ...view.sides.flatMap(({ health, wins }) => [health, wins])].join();

interface Props {
  intro: DuelIntro;
  view: DuelView;
  players: Player[];
  seat?: number;
  ending: DuelEnding;
}

export function Hud({ intro, view, players, seat, ending }: Props) {
  const seconds = secondsLeft(view);
  const fighting = view.phase === DuelPhase.FIGHTING;
  const roundSeconds = intro.roundFrames / FRAMES_PER_SECOND;
  const counting = view.phase !== DuelPhase.OVER && seconds <= COUNT_SECONDS;
  const call = fighting ? seconds === roundSeconds && t.fight : counting ? seconds : t.endings[ending];
  return (
    <>
      <div class="hud">
        {view.sides.map(({ health, wins }, side) => (
          <div class={`corner side-${side}`} key={side}>
            <Meter label={t.health(nameOf(players[side]))} value={health} max={intro.fullHealth} />
            <div class="who">
              <bdi>{nameOf(players[side])}</bdi>
              {side === seat && <span class="tag">{common.you}</span>}
              <span class="wins" role="img" aria-label={t.roundsWon(wins)}>
                {"●".repeat(wins).padEnd(intro.roundsToWin, "○")}
              </span>
            </div>
          </div>
        ))}
        <div class="clock">
          <b role="timer">{fighting ? seconds : view.phase === DuelPhase.READY ? roundSeconds : "–"}</b>
          <span>{t.round(view.round)}</span>
        </div>
      </div>
      {call && (
        <p class="announce" key={call}>
          {call}
        </p>
      )}
    </>
  );
}
