import { fromBinary } from "@matchd/client";
import { CoachMessageSchema } from "@matchd/client/schema/coach";
import { DuelViewSchema } from "@matchd/client/schema/duel";
import { ClientMessageSchema, ServerMessageSchema } from "@matchd/client/schema/socket";
import type { Page } from "@playwright/test";
import { attack, fightBegins, roomIdOf } from "./fight";
import { audit, button, expect, heading, link, test } from "./fixtures";

// Browsers fight these against the server's clock, which cannot be held. So they run at its true speed, one at a
// time, and get a second try on a starved machine.
test.describe.configure({ mode: "default", retries: process.env.CI ? 1 : 0 });

function overhear(page: Page) {
  const traffic = { received: [] as Buffer[], sent: [] as Buffer[] };
  page.on("websocket", (socket) => {
    socket.on("framereceived", ({ payload }) => traffic.received.push(Buffer.from(payload)));
    socket.on("framesent", ({ payload }) => traffic.sent.push(Buffer.from(payload)));
  });
  return traffic;
}

/** What the coach said before the set's end, when both players are offered every goal. */
function coaching(frames: Buffer[]) {
  const said = frames
    .map((frame) => fromBinary(ServerMessageSchema, frame).kind)
    .flatMap((kind) => (kind.case === "private" ? [fromBinary(CoachMessageSchema, kind.value.payload).kind] : []));
  return said.flatMap(({ case: kind, value }) => {
    const goal =
      kind === "prompt"
        ? value.active
        : kind === "report"
          ? value.progress?.goal
          : kind === "playback"
            ? 0
            : value?.goal;
    return goal ? [goal] : [];
  });
}

test("two browsers finish a duel while a third watches, and only the loser's traffic has their goal", async ({
  visitor,
}) => {
  const small = (name: string) => visitor(name, { viewport: { width: 340, height: 420 } }); // Three canvases at once.
  const [winner, loser, spectator] = [await small("Ada"), await small("Bo"), await small("Cy")];
  const traffic = { winner: overhear(winner), loser: overhear(loser), spectator: overhear(spectator) };
  await Promise.all([winner.goto("/duel"), loser.goto("/"), spectator.goto("/watch")]);
  await link(winner, "Invite a friend").click();
  await loser.goto(await winner.getByLabel("Invite link").inputValue());
  await roomIdOf(winner);
  await link(spectator, /Ada vs Bo/).click();
  await spectator.locator(".hud").waitFor();
  await winner.locator(".pad").waitFor();
  const stop = attack(winner, "KeyD");

  // The prompt does not wait for a test, so the page presses the key as it draws the scenes.
  await loser.evaluate(
    () =>
      new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => {
          if (document.querySelectorAll(".scenes li").length !== 3) return;
          observer.disconnect();
          queueMicrotask(() => dispatchEvent(new KeyboardEvent("keydown", { code: "Digit2" })));
          resolve();
        });
        observer.observe(document.body, { childList: true, subtree: true });
      }),
  );
  await expect(loser.locator(".goal-count")).toHaveText("Step back 0/3");
  await expect(heading(winner, "Victory")).toBeVisible({ timeout: 60_000 });
  await stop();
  await expect(heading(loser, "Defeat")).toBeVisible();
  await expect(heading(spectator, "Ada wins")).toBeVisible();

  expect(coaching(traffic.loser.received)).toContain(2);
  expect(coaching(traffic.winner.received)).toEqual([]);
  expect(traffic.spectator.received.length).toBeGreaterThan(20);
  expect(
    traffic.spectator.received.filter((frame) => fromBinary(ServerMessageSchema, frame).kind.case === "private"),
  ).toEqual([]);
  // One resync each, for the sim once it had loaded, and none for a checksum.
  for (const { sent } of [traffic.winner, traffic.loser]) {
    const resyncs = sent
      .map((frame) => fromBinary(ClientMessageSchema, frame).kind)
      .filter((kind) => kind.case === "resync");
    expect(resyncs.map(({ value }) => value.checksumMismatch)).toEqual([false]);
  }

  await spectator.close();
  await expect(button(loser, "Watch the scene")).toHaveCount(6);
  await audit(loser, "duel-over");
  await button(loser, "Rematch").click();
  await button(winner, "Accept the rematch").click();
  await expect(loser.locator(".goal-count")).toHaveText("Step back 0/3");
});

test("a reload, a restart and a second tab mid-round each resume or explain", async ({ page, server }) => {
  const { received } = overhear(page);
  await page.goto("/practice");
  await page.getByLabel("Drill: missed jab").check();
  await button(page, "Start practice").click();
  await fightBegins(page);
  const health = page.getByRole("meter", { name: "Dummy: health" });
  const healthNow = async () => Number(await health.getAttribute("aria-valuenow"));
  // The meter shows a prediction, which the server may yet overrule.
  const confirmedHealth = () => {
    const kinds = received.slice(-20).map((frame) => fromBinary(ServerMessageSchema, frame).kind);
    const latest = kinds.findLast((kind) => kind.case === "snapshot");
    return latest && fromBinary(DuelViewSchema, latest.value.view).sides[1]?.health;
  };
  const landAJab = async () => {
    const before = await healthNow();
    const stop = attack(page, "KeyD", "KeyJ");
    await expect.poll(() => confirmedHealth() ?? before, { intervals: [50] }).toBeLessThan(before);
    await stop();
  };
  await landAJab();
  await page.reload();
  expect(await healthNow()).toBeLessThan(1000);
  await landAJab();

  await server.kill();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await server.start();
  await expect(page.getByText("Reconnecting…")).toBeHidden();
  await landAJab();

  const second = await page.context().newPage();
  await second.goto("/");
  await expect(second).toHaveTitle(/Your match is on!/);
  await link(second, "Go to the match").click();
  await expect(page.getByRole("alert")).toContainText("in another tab");
  await button(page, "Play here instead").click();
  await expect(second.getByRole("alert")).toContainText("in another tab");
  await audit(page, "duel");
});

// A measurement for an idle machine, which `npm run measure` runs and `npm test` leaves out.
test.describe("in real time", { tag: "@measure" }, () => {
  test("with 120 ms of round trip, a press shows within 3 frames", async ({ page }) => {
    await page.addInitScript(() => {
      const ONE_WAY_MS = 60;
      window.WebSocket = class extends WebSocket {
        override send(data: BufferSource) {
          setTimeout(() => super.send(data), ONE_WAY_MS);
        }
        override set onmessage(receive: ((event: MessageEvent) => void) | null) {
          super.onmessage = receive && ((event) => setTimeout(() => receive(event), ONE_WAY_MS));
        }
      };
    });
    await page.goto("/practice");
    await page.getByLabel("Drill: missed kick").check();
    await button(page, "Start practice").click();
    await fightBegins(page);
    expect(Number(/\d+/.exec(await page.getByText("Ping").innerText()))).toBeGreaterThanOrEqual(120);

    const counts = await page.locator("canvas").evaluate(async (canvas) => {
      const frame = () => new Promise(requestAnimationFrame);
      const idle = () => canvas.dataset.stances?.startsWith("idle");
      const found = [];
      while (found.length < 9) {
        while (!idle()) await frame();
        for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code: "KeyJ" }));
        let frames = 0;
        for (; idle(); frames++) await frame();
        found.push(frames);
      }
      return found.sort((a, b) => a - b);
    });
    console.log(`Frames from a press to the screen: ${counts.join(", ")}`);
    expect(counts.at(-1)).toBeLessThanOrEqual(3);
  });
});
