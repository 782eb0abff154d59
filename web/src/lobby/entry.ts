import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { isText, stored } from "../app/storage";

/** What the player last chose to play as. Empty is the server's default. */
export const fighter = stored("fighter", "", isText);
/** The profile keeps a default deck, so this one lasts only as long as the page. */
export const deck = signal("");

export const choiceFor = (game: string): string =>
  game === "duel" ? fighter.value : game === "battle" ? deck.value : "";

/** Goes to the room that a call opens, if it opens one. */
export async function enter(call: Promise<{ roomId: string }>, options?: { replace: boolean }): Promise<void> {
  const { roomId } = await call;
  if (roomId && location.pathname !== `/room/${roomId}`) navigate(`/room/${roomId}`, options);
}

/** For a screen that waits for a match: goes to it as soon as the player is called. */
export function useEnterWhenMatched(waiting = true): void {
  useEffect(
    () => (waiting ? client().on("matched", (id) => navigate(`/room/${id}`, { replace: true })) : undefined),
    [waiting],
  );
}
