import type { Player } from "@matchd/client/schema/rooms";
import { RoomPhase, type RoomStatus } from "@matchd/client/schema/socket";
import { useMemo } from "preact/hooks";
import { nameOf } from "../app/strings";
import { Countdown } from "../ui/Countdown";
import "./room.css";
import { t } from "./strings";

/** Says why play is not going on as usual, if it is not. */
export function Holdup({ status, players }: { status: RoomStatus; players: Player[] }) {
  const heardAtMs = useMemo(() => performance.now(), [status]);
  const away = status.seats.findIndex((seat) => !seat.connected && seat.forfeitsInMs > 0);
  const say = (words: string, inMs = 0) => (
    <p class="holdup" role="status">
      {words} {inMs > 0 && <Countdown untilMs={heardAtMs + inMs} />}
    </p>
  );
  if (status.phase === RoomPhase.WAITING) return say(t.waiting, status.deadlineInMs);
  if (status.phase === RoomPhase.COUNTDOWN) return say(t.resuming, status.deadlineInMs);
  if (status.phase === RoomPhase.SAVING) return say(t.saving);
  return away < 0 ? null : say(t.dropped(nameOf(players[away])), status.seats[away]?.forfeitsInMs);
}
