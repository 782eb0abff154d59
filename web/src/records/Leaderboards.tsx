import { Ladder } from "@matchd/client/schema/profile";
import type { Season } from "@matchd/client/schema/ranking";
import { useState } from "preact/hooks";
import { formatTime } from "../app/language";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { common } from "../app/strings";
import { Hub } from "../collection/Hub";
import { t as purse } from "../collection/strings";
import type { ScreenProps } from "../routes";
import { Loaded } from "../ui/States";
import { Toggles } from "../ui/Toggles";
import { useLoad } from "../ui/useLoad";
import { Pager } from "./Pager";
import "./records.css";
import { t, tabs, tallied } from "./strings";

const LADDERS = [Ladder.LIVE_BATTLE, Ladder.ASYNC_BATTLE, Ladder.DUEL];
const slugOf = (ladder: Ladder) => Ladder[ladder].toLowerCase();

export default function Leaderboards({ params }: ScreenProps) {
  const ladder = LADDERS.find((each) => slugOf(each) === params.ladder) ?? Ladder.LIVE_BATTLE;
  const current = useLoad(async () => (await client().ranking.getSeason({})).season, []);
  const [chosen, setChosen] = useState(0);
  return (
    <Hub title={t.leaderboards} tabs={tabs()}>
      {() => (
        <Loaded from={current}>
          {(season) => (
            <>
              <div class="row spread">
                <Toggles
                  label={t.leaderboards}
                  value={ladder}
                  options={LADDERS.map((each) => [each, t.ladders[each] ?? ""])}
                  onChange={(next) => navigate(`/leaderboards?ladder=${slugOf(next)}`, { replace: true })}
                />
                {season.number > 1 && (
                  <select aria-label={t.seasons} onChange={(event) => setChosen(Number(event.currentTarget.value))}>
                    {Array.from({ length: season.number }, (_, back) => (
                      <option key={back} value={back && season.number - back}>
                        {t.season(season.number - back)}
                      </option>
                    ))}
                  </select>
                )}
              </div>
              <div class="ranking">
                <Standings key={`${ladder} ${chosen}`} ladder={ladder} season={chosen} />
                {chosen === 0 && <Prizes season={season} />}
              </div>
            </>
          )}
        </Loaded>
      )}
    </Hub>
  );
}

/** Season 0 is the current one, which alone has each player's results. */
function Standings({ ladder, season }: { ladder: Ladder; season: number }) {
  const [aroundMe, setAroundMe] = useState(false);
  const [trail, setTrail] = useState<string[]>([]);
  const pageToken = trail.at(-1);
  const board = useLoad(
    () => client().ranking.getLeaderboard({ ladder, season, pageToken, aroundMe: aroundMe && !pageToken }),
    [aroundMe, pageToken],
  );
  const show = (around: boolean) => {
    setAroundMe(around);
    setTrail([]);
  };
  return (
    <Loaded from={board}>
      {({ standings, players, myRank, nextPageToken }) =>
        players === 0 ? (
          <p class="vacancy">{t.nobodyRanked}</p>
        ) : (
          <section class="panel stack">
            <div class="row spread">
              <h2>{myRank ? t.myRank(myRank, players) : t.unranked}</h2>
              {myRank > 0 && (
                <Toggles
                  label={t.rank}
                  value={aroundMe}
                  options={[
                    [false, t.top],
                    [true, t.aroundMe],
                  ]}
                  onChange={show}
                />
              )}
            </div>
            <table class="standings">
              <thead>
                <tr>
                  {[t.rank, t.player, t.rating, ...(season ? [] : [t.results])].map((label) => (
                    <th key={label} scope="col">
                      {label}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {standings.map(({ rank, player, rating, matches }) => (
                  <tr key={rank} class={rank === myRank ? "mine" : undefined}>
                    <th scope="row">{rank}</th>
                    <td>
                      <bdi>{player?.name || t.deleted}</bdi> {rank === myRank && <span class="tag">{common.you}</span>}
                    </td>
                    <td>{rating}</td>
                    {!season && <td class="fine">{tallied(matches)}</td>}
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager trail={trail} next={nextPageToken} onTurn={setTrail} />
          </section>
        )
      }
    </Loaded>
  );
}

function Prizes({ season: { number, endsAtMs, prizes } }: { season: Season }) {
  return (
    <section class="panel stack">
      <h2>{t.season(number)}</h2>
      <p class="muted fine">{t.seasonEnds(formatTime(endsAtMs))}</p>
      <table class="fine">
        <tbody>
          {prizes.map(({ toRank, bp, tickets }, index) => {
            const from = (prizes[index - 1]?.toRank ?? 0) + 1;
            return (
              <tr key={toRank}>
                <th scope="row">{t.ranks(from === toRank ? `${from}` : `${from}-${toRank}`)}</th>
                <td>{purse.bp(bp)}</td>
                <td>{purse.tickets(tickets)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
