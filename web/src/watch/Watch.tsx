import { wordFor } from "../app/language";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { common, nameOf } from "../app/strings";
import { Action } from "../ui/Action";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { t } from "./strings";
import "./watch.css";

const REFRESH_MS = 2000;

const watchBots = (game: string) => async () => {
  navigate(`/watch/${(await client().lobby.findMatchToWatch({ game })).roomId}`);
};

export default function Watch() {
  const listing = useLoad(() => client().rooms.listRooms({}), [], REFRESH_MS);
  return (
    <Page title={t.title} lead={t.lead}>
      <Loaded from={listing}>
        {({ rooms }) =>
          rooms.length === 0 ? (
            <Empty>
              <p>{t.empty}</p>
              <div class="row centre">
                <Action class="primary" run={watchBots("duel")}>
                  {t.botDuel}
                </Action>
                <Action run={watchBots("battle")}>{t.botBattle}</Action>
              </div>
            </Empty>
          ) : (
            <ul class="grid">
              {rooms.map(
                ({ room, spectators }) =>
                  room && (
                    <li key={room.id}>
                      <a class="live panel stack" href={`/watch/${room.id}`}>
                        <span class="row spread muted fine">
                          <span class="tag">{wordFor(common.games, room.game)}</span> {t.spectators(spectators)}
                        </span>
                        <span>
                          {room.players.map((player, seat) => (
                            <>
                              {seat > 0 && <span class="muted"> {common.versus} </span>}
                              <bdi>{nameOf(player)}</bdi>
                            </>
                          ))}
                        </span>
                      </a>
                    </li>
                  ),
              )}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}
