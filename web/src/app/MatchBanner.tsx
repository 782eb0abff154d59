import type { Client } from "@matchd/client";
import { useEffect, useState } from "preact/hooks";
import { address } from "./router";
import { playSound } from "./sound";
import { common } from "./strings";
import { titleAlert } from "./title";

/** Nothing tells a client that a room which it is not in has ended. */
const RECHECK_MS = 3000;

/** Leads to the player's live match from every other screen. It never takes the seat, which another tab may hold. */
export function MatchBanner({ client }: { client: Client }) {
  const [roomId, setRoomId] = useState("");
  const path = address.value.pathname;
  const inRoom = path.startsWith("/room/");
  const shown = roomId !== "" && path !== `/room/${roomId}`;
  const words = common.called;

  useEffect(
    () =>
      client.on("matched", (id) => {
        setRoomId(id);
        playSound("call");
      }),
    [client],
  );
  useEffect(() => {
    let current = true;
    const check = () => {
      client.lobby.getLiveRoom({}).then(
        (live) => current && setRoomId(live.roomId),
        () => undefined,
      );
    };
    if (inRoom && !shown) setRoomId("");
    else check();
    const timer = shown ? setInterval(check, RECHECK_MS) : undefined;
    return () => {
      current = false;
      clearInterval(timer);
    };
  }, [client, inRoom, shown]);
  useEffect(() => {
    titleAlert.value = shown ? words : "";
  }, [shown, words]);

  return shown ? (
    <p class="banner call" role="alert">
      {words}{" "}
      <a class="button small" href={`/room/${roomId}`}>
        {common.goToMatch}
      </a>
    </p>
  ) : null;
}
