import { type BracketMatch, MatchState } from "@matchd/client/schema/bracket";
import { useState } from "preact/hooks";
import { Action } from "../ui/Action";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { Irreversible } from "../ui/Irreversible";
import { desk } from "./deskStrings";
import { type EventProps, seeded } from "./event";
import { Form, Select, Tick } from "./Form";
import { type Deed, organise } from "./organise";
import { t } from "./strings";

const EXTEND_MINUTES = [1, 5, 15];

export function MatchRepair({ event, match, onClose }: EventProps & { match: BracketMatch; onClose: () => void }) {
  const sides = match.sides.flatMap(({ seed }) => seeded(event, seed) ?? []);
  const [winnerId, setWinnerId] = useState((seeded(event, match.winnerSeed) ?? sides[0])?.id ?? 0);
  const [loserWins, setLoserWins] = useState(0);
  const [resetFollowing, setResetFollowing] = useState(false);
  const { number, state } = match;
  const decided = state === MatchState.DECIDED;
  const act = (deed: Deed) => () => organise(event.id, deed).then(onClose);
  return (
    <Dialog title={t.match(number)} onClose={onClose}>
      {state !== MatchState.WAITING && sides.length === 2 && (
        <Form
          submit={decided ? desk.correctResult : desk.enterResult}
          run={act({ case: "setResult", value: { match: number, winnerId, loserWins, resetFollowing } })}
        >
          <Choice
            legend={t.winner}
            value={winnerId}
            options={sides.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={setWinnerId}
          />
          {match.bestOf > 1 && (
            <Select
              label={desk.score}
              value={loserWins}
              options={Array.from({ length: (match.bestOf + 1) / 2 }, (_, n) => [n, `${(match.bestOf + 1) / 2}–${n}`])}
              onChange={setLoserWins}
            />
          )}
          {decided && <Tick label={desk.resetFollowing} value={resetFollowing} onChange={setResetFollowing} />}
          {state === MatchState.PLAYING && <p class="muted fine">{desk.closesRoom}</p>}
        </Form>
      )}
      <div class="row ruled">
        {!decided && (
          <Action run={act({ case: match.held ? "release" : "hold", value: number })}>
            {match.held ? desk.release : desk.hold}
          </Action>
        )}
        {state !== MatchState.WAITING && (
          <Irreversible
            label={desk.restart}
            loss={desk.restartLoss}
            run={act({ case: "restart", value: { match: number, resetFollowing } })}
          />
        )}
      </div>
      {state === MatchState.CALLED && (
        <div class="row" role="group" aria-label={desk.extend}>
          <span class="muted">{desk.extend}</span>
          {EXTEND_MINUTES.map((minutes) => (
            <Action
              key={minutes}
              class="small"
              run={act({ case: "extend", value: { match: number, seconds: minutes * 60 } })}
            >
              {desk.minutes(minutes)}
            </Action>
          ))}
        </div>
      )}
    </Dialog>
  );
}
