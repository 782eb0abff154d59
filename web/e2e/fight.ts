import { create, toBinary } from "@bufbuild/protobuf";
import type { Client, Room } from "@matchd/client";
import { DuelButton } from "@matchd/client/schema/duel";
import { ClientMessageSchema, Pace } from "@matchd/client/schema/socket";
import type { Page } from "@playwright/test";
import { button, expect, heading } from "./fixtures";

const BEAT_MS = 30;

/** Walks in and attacks from the keyboard, until the function that it returns is called. */
export function attack(page: Page, forward: "KeyA" | "KeyD", key = "KeyL"): () => Promise<void> {
  const stop = new AbortController();
  const mashing = (async () => {
    while (!stop.signal.aborted) {
      await page.keyboard.down(forward); // It repeats as a real key does, since the page may not be listening yet.
      await page.keyboard.press(key);
      await page.waitForTimeout(8 * BEAT_MS);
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
export const fightBegins = (page: Page) =>
  page
    .getByRole("timer")
    .filter({ hasText: /^[1-5]\d$/ })
    .waitFor();

/** Pauses each solo battle in the message after its join, so that it waits for the test however slow that is. */
export async function holdBattles(page: Page): Promise<void> {
  const pause = create(ClientMessageSchema, { kind: { case: "setPace", value: { pace: Pace.PAUSED } } });
  await page.addInitScript(
    (bytes) => {
      window.WebSocket = class extends WebSocket {
        override send(data: BufferSource) {
          super.send(data);
          // Only a join names the room.
          const roomId = /^\/room\/(.+)/.exec(location.pathname)?.[1];
          if (roomId && new TextDecoder().decode(data).includes(roomId)) super.send(new Uint8Array(bytes));
        }
      };
    },
    [...toBinary(ClientMessageSchema, pause)],
  );
}

/** Ends a held battle. */
export async function skipToTheEnd(page: Page): Promise<void> {
  await button(page, "Skip").click();
  await expect(heading(page, /Victory|Defeat|Draw|wins/)).toBeVisible();
}
