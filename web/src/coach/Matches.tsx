import { formatTime } from "../app/language";
import { common, nameOf } from "../app/strings";
import { verdict } from "../room/Ending";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import "./coach.css";
import { keptMatches } from "./kept";
import { t } from "./strings";

export default function Matches() {
  const matches = keptMatches();
  return (
    <Page title={t.matches} lead={t.matchesLead}>
      {matches.length === 0 ? (
        <Empty>
          {t.noMatches}{" "}
          <a class="button primary" href="/duel">
            {common.games.duel}
          </a>
        </Empty>
      ) : (
        <ol class="stack">
          {matches.map(({ room, result, seat, scenes }) => (
            <li key={room.id}>
              <a class="kept panel row spread" href={`/matches/${room.id}`}>
                <span>
                  <b>{verdict(room, result, seat)}</b> {common.versus} <bdi>{nameOf(room.players[1 - seat])}</bdi>
                </span>
                <span class="muted fine">
                  {t.sceneCount(scenes.length)} · {formatTime(result.endedAtMs)}
                </span>
              </a>
            </li>
          ))}
        </ol>
      )}
    </Page>
  );
}
