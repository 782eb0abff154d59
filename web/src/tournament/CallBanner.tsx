import type { Client } from "@matchd/client";
import type { MatchCall } from "@matchd/client/schema/tournament";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { strings } from "../app/language";
import { address, navigate } from "../app/router";
import { client } from "../app/session";
import { playSound } from "../app/sound";
import { callAlert } from "../app/title";
import { Action } from "../ui/Action";
import { Clock } from "./Clock";

/** The server repeats a call every 2 s, and says nothing when it is over. */
const SILENCE_MS = 7000;

// Not in strings.ts, which the first page does not load.
export const words = strings(
  { called: "Your match is called", against: (name: string) => `You play ${name}.`, readyUp: "Ready up" },
  { called: "경기에 호출되었습니다", against: (name) => `상대는 ${name} 님입니다.`, readyUp: "준비 완료" },
);

const call = signal<MatchCall | undefined>(undefined);
/** This tab readied up, so it is the one to take the seat. */
const readied = signal(false);

/** Answers a call, and waits at the bracket until the room opens. */
export async function readyUp(tournamentId: string): Promise<void> {
  readied.value = true;
  try {
    await client().tournaments.readyUp({ tournamentId });
  } catch (error) {
    readied.value = false;
    throw error;
  }
  call.value = undefined;
  const bracket = `/tournaments/${tournamentId}`;
  if (readied.peek() && location.pathname !== bracket) navigate(bracket);
}

/** Shows a tournament's call on any screen, with a sound and in the tab's title. */
export function CallBanner({ client }: { client: Client }) {
  useEffect(() => {
    let silence: ReturnType<typeof setTimeout> | undefined;
    const stops = [
      client.on("matchCall", (next) => {
        call.value = next;
        clearTimeout(silence);
        silence = setTimeout(() => (call.value = undefined), SILENCE_MS);
      }),
      client.on("matched", (roomId) => {
        call.value = undefined;
        if (readied.peek()) navigate(`/room/${roomId}`);
        readied.value = false;
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      clearTimeout(silence);
      call.value = undefined;
    };
  }, [client]);

  const shown = call.value;
  const game = shown && `${shown.tournamentId}/${shown.match}/${shown.game}`;
  const alert = shown ? words.called : "";
  useEffect(() => {
    if (game) playSound("call");
  }, [game]);
  useEffect(() => {
    callAlert.value = alert;
    return () => void (callAlert.value = "");
  }, [alert]);

  // The event's own page has the same button.
  if (!shown || address.value.pathname === `/tournaments/${shown.tournamentId}`) return null;
  return (
    <p class="banner call">
      <span role="alert">
        <a href={`/tournaments/${shown.tournamentId}`}>
          <bdi>{shown.tournamentName}</bdi>
        </a>
        {` · ${words.called} · `}
        {words.against(shown.opponent)}
      </span>
      <Clock leftMs={shown.deadlineInMs} stopped={shown.deadlineStopped} />
      <Action class="primary small" run={() => readyUp(shown.tournamentId)}>
        {words.readyUp}
      </Action>
    </p>
  );
}
