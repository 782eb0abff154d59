import { MatchState } from "@matchd/client/schema/bracket";
import type { Room } from "@matchd/client/schema/rooms";
import { useEffect, useState } from "preact/hooks";
import { language, strings } from "../app/language";
import { client } from "../app/session";
import { LiveRoom } from "../room/LiveRoom";
import type { ScreenProps } from "../routes";
import { Bracket } from "../tournament/Bracket";
import { Entrants } from "../tournament/Entrants";
import { roundNames } from "../tournament/event";
import { Facts } from "../tournament/Facts";
import { useTournament } from "../tournament/useTournament";
import { Page } from "../ui/Page";
import { Empty, Loaded, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import "./stream.css";
import { useCut } from "./useCut";

const POLL_MS = 2000;

const t = strings(
  {
    title: "Stream",
    waiting: "Waiting for the next match…",
    usage: "Add ?tournament=ID or ?player=ID to this address. A tournament's page has both, under Share and export.",
  },
  {
    title: "방송",
    waiting: "다음 경기를 기다리는 중…",
    usage:
      "주소 뒤에 ?tournament=ID 또는 ?player=ID를 붙이세요. 토너먼트 페이지의 ‘공유와 내보내기’에 링크가 있습니다.",
  },
);

async function roomsOf(playerId: string): Promise<Room[]> {
  for (let pageToken = ""; ;) {
    const page = await client().rooms.listRooms({ pageSize: 200, pageToken });
    const own = page.rooms.flatMap(({ room }) => (room?.players.some(({ id }) => id === playerId) ? [room] : []));
    if (own.length > 0 || !page.nextPageToken) return own;
    pageToken = page.nextPageToken;
  }
}

/** Follows a tournament or a player from room to room, with the bracket in between. It needs no hand on it. */
export default function Stream({ params: { tournament = "", player = "", lang } }: ScreenProps) {
  useEffect(() => {
    if (lang === "en" || lang === "ko") language.value = lang;
  }, [lang]);
  const rooms = useLoad(async () => (player ? roomsOf(player) : []), [player], player ? POLL_MS : undefined).value;
  const [playedIn, setPlayedIn] = useState("");
  useEffect(() => setPlayedIn((last) => rooms?.[0]?.tournamentId ?? last), [rooms]);
  const followed = useTournament(tournament || playedIn);
  const event = followed.value;
  useEffect(() => {
    const timer = followed.error ? setTimeout(followed.reload, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [followed.error]);

  // Later rounds first, and then the latest to open, which has the most left to show.
  const playing = (event?.bracket?.matches ?? [])
    .filter(({ state }) => state === MatchState.PLAYING)
    .sort((a, b) => b.round - a.round || Number(b.roomAtMs - a.roomAtMs));
  const live = player ? (rooms ?? []).map(({ id }) => id) : playing.map(({ roomId }) => roomId);
  const { roomId, onEnd, onFailure } = useCut(live, (event?.settings?.spectatorDelaySeconds ?? 0) * 1000);
  const match = event?.bracket?.matches.find(
    (one) => one.roomId === roomId || one.games.some((game) => game.roomId === roomId),
  );

  return (
    <div class="stream stack">
      {roomId ? (
        <>
          {event && match && (
            <p class="stream-caption">
              <bdi>{event.settings?.name}</bdi> · {roundNames(event.settings?.size)[match.round - 1]}
              {match.bestOf > 1 && ` · ${match.sides.map(({ wins }) => wins).join("–")}`}
            </p>
          )}
          <LiveRoom key={roomId} id={roomId} watchKey="" onEnd={onEnd} onFailure={onFailure} />
        </>
      ) : tournament || playedIn ? (
        <Loaded from={followed}>
          {(shown) => (
            <Page title={shown.settings?.name ?? ""}>
              <Facts event={shown} />
              {shown.bracket ? <Bracket event={shown} /> : <Entrants event={shown} />}
            </Page>
          )}
        </Loaded>
      ) : (
        <Page title={t.title} headless>
          {player ? <Loading words={t.waiting} /> : <Empty>{t.usage}</Empty>}
        </Page>
      )}
    </div>
  );
}
