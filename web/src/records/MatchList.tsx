import { MatchLog, type Settlement, Verdict } from "@matchd/client/schema/profile";
import { useState } from "preact/hooks";
import { formatTime, wordFor, worded } from "../app/language";
import { client } from "../app/session";
import { common, nameOf } from "../app/strings";
import { useNotice } from "../app/useNotice";
import { attack } from "../modes/start";
import { Action } from "../ui/Action";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { Pager } from "./Pager";
import "./records.css";
import { signed, t } from "./strings";

const PAGE_SIZE = 20;

/** The history, the attack log or the defence log. */
export function MatchList({ log, empty }: { log: MatchLog; empty: string }) {
  const [trail, setTrail] = useState<string[]>([]);
  const pageToken = trail.at(-1);
  const page = useLoad(() => client().profile.listMatches({ log, pageSize: PAGE_SIZE, pageToken }), [log, pageToken]);
  useNotice(log === MatchLog.DEFENCES ? "attacked" : "settled", page.reload);
  return (
    <Loaded from={page}>
      {({ matches, nextPageToken }) => (
        <>
          {matches.length === 0 && <p class="vacancy">{empty}</p>}
          <ol class="stack">
            {matches.map((match) => (
              <Line key={match.roomId} match={match} />
            ))}
          </ol>
          <Pager trail={trail} next={nextPageToken} onTurn={setTrail} />
        </>
      )}
    </Loaded>
  );
}

function Line({ match }: { match: Settlement }) {
  const { roomId, game, origin, verdict, opponent, defended, creatureName, enemyName, bp, rating } = match;
  const facts = [
    t.origins[origin] ?? wordFor(common.games, game),
    creatureName && `${worded(creatureName)} ${common.versus} ${worded(enemyName)}`,
    formatTime(match.endedAtMs),
  ];
  const gains = [bp && `+${bp.total} BP`, rating && `${t.rating} ${signed(rating.after - rating.before)}`];
  return (
    <li class={`played panel ${Verdict[verdict].toLowerCase()}`}>
      <b class="verdict">{t.verdicts[verdict]}</b>
      <div>
        <p>
          <b>
            <bdi>{nameOf(opponent) || worded(enemyName)}</bdi>
          </b>{" "}
          <span class="gains fine">{gains.filter(Boolean).join(" · ")}</span>
        </p>
        <p class="muted fine">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div class="row">
        {game === "battle" && (
          <a class="button small" href={`/replay/${roomId}`}>
            {t.replay}
          </a>
        )}
        {defended && opponent && (
          <Action class="small" run={() => attack(opponent.id)}>
            {t.attackBack}
          </Action>
        )}
      </div>
    </li>
  );
}
