import { Cancelled, codeOf, ErrorCode, type Room } from "@matchd/client";
import { Origin, type Result } from "@matchd/client/schema/rooms";
import type { RoomStatus } from "@matchd/client/schema/socket";
import { useEffect, useState } from "preact/hooks";
import { wordFor } from "../app/language";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { common } from "../app/strings";
import { BattleRoom } from "../battle/BattleRoom";
import { type BattleFeed, followBattle } from "../battle/feed";
import { DuelRoom } from "../duel/DuelRoom";
import { type DuelFeed, followDuel } from "../duel/feed";
import { BattleNotice } from "../expedition/Notice";
import { Page } from "../ui/Page";
import { Empty, Failure, Loading } from "../ui/States";
import { Ending } from "./Ending";
import { Holdup } from "./Holdup";
import { t } from "./strings";

const BUSY_RETRY_MS = 2000;

interface Props {
  id: string;
  /** Set, even to "", to watch. Without it, the player takes their seat. */
  watchKey?: string;
  onEnd?: () => void;
  onFailure?: () => void;
}

interface State {
  room?: Room;
  duel?: DuelFeed;
  battle?: BattleFeed;
  status?: RoomStatus;
  result?: Result;
  error?: unknown;
}

/** Any room, from entering it to its result. Give it its id as its key. */
export function LiveRoom({ id, watchKey, onEnd, onFailure }: Props) {
  const [{ room, duel, battle, status, result, error }, setState] = useState<State>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const update = (change: State) => setState((state) => ({ ...state, ...change }));
    const entered = watchKey === undefined ? client().join(id) : client().watch(id, watchKey);
    // The feeds listen from the start, so nothing is missed before the first drawing.
    update({ room: entered, duel: followDuel(entered), battle: followBattle(entered) });
    entered.on("welcome", (welcome) => update({ status: welcome.status }));
    entered.on("status", (next) => update({ status: next }));
    entered.result.then(
      (ended) => {
        update({ result: ended });
        onEnd?.();
      },
      (failure: unknown) => {
        if (codeOf(failure) === ErrorCode.NOT_SEATED && watchKey === undefined)
          navigate(`/watch/${id}`, { replace: true });
        else if (!(failure instanceof Cancelled)) {
          update({ error: failure });
          onFailure?.();
        }
      },
    );
    return () => entered.leave();
  }, [id, watchKey, attempt]);

  const retry = () => {
    setState({});
    setAttempt(attempt + 1);
  };
  // A server under strain turns spectators away first.
  useEffect(() => {
    const timer = codeOf(error) === ErrorCode.UNAVAILABLE ? setTimeout(retry, BUSY_RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [error]);

  if (error) return <Failure error={error} retry={retry} />;
  if (!room?.info) return <Loading />;
  const ending = result && <Ending info={room.info} result={result} watching={watchKey !== undefined} />;
  const holdup = status && !result && <Holdup status={status} players={room.info.players} />;
  return (
    <Page title={wordFor(common.games, room.info.game)} headless>
      {room.info.origin === Origin.EXPEDITION && watchKey === undefined && <BattleNotice />}
      {duel?.intro.value ? (
        <DuelRoom room={room} feed={duel} intro={duel.intro.value} holdup={holdup} ending={ending} />
      ) : battle?.intro.value ? (
        <BattleRoom
          room={room}
          feed={battle}
          intro={battle.intro.value}
          pace={status?.pace}
          holdup={holdup}
          ending={ending}
        />
      ) : (
        (ending ?? <Empty>{t.noScreen}</Empty>)
      )}
    </Page>
  );
}
