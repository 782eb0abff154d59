import type { Client, Room } from "@matchd/client";
import { DuelButton } from "@matchd/client/schema/duel";
import type { Page } from "@playwright/test";

const BEAT_MS = 30;

/** Walks in and attacks from the keyboard, until the function that it returns is called. */
export async function attack(page: Page, forward: "KeyA" | "KeyD", key = "KeyL"): Promise<() => Promise<void>> {
  await page.keyboard.down(forward);
  const stop = new AbortController();
  const mashing = (async () => {
    while (!stop.signal.aborted) {
      await page.keyboard.press(key);
      await page.waitForTimeout(3 * BEAT_MS);
    }
    await page.keyboard.up(forward);
  })().catch(() => undefined); // The test has failed, and closed the page.
  return () => {
    stop.abort();
    return mashing;
  };
}

/** Takes a seat through the SDK, and walks in kicking until the room ends. */
export function brawl(client: Client, roomId: string): Room {
  const room = client.join(roomId);
  let beat = 0;
  const timer = setInterval(() => room.play(DuelButton.FORWARD | (beat++ % 2 ? DuelButton.KICK : 0)), BEAT_MS);
  const stop = () => clearInterval(timer);
  room.result.then(stop, stop);
  return room;
}

export const roomIdOf = async (page: Page): Promise<string> => {
  await page.waitForURL(/\/room\//);
  return page.url().split("/").at(-1) ?? "";
};

/** Resolves once a round is being fought. */
export const fightBegins = (page: Page) => page.getByRole("timer").filter({ hasText: /^5\d$/ }).waitFor();
