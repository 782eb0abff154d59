import { audit, button, expect, heading, link, test } from "./fixtures";

test("a solo battle takes a command and a pace, and its replay tells the same story", async ({ page }) => {
  await page.goto("/battle");
  await expect(page.getByRole("radio", { checked: true })).toBeVisible();
  await audit(page, "battle-lobby");
  await button(page, "Play a bot").click();
  await button(page, "Use no skill").click();
  await button(page, "Pause").click();
  await expect(button(page, "Pause")).toHaveAttribute("aria-pressed", "true");
  const skill = page.locator("button.skill:enabled").last();
  const name = await skill.locator("b").innerText();
  await skill.click();
  await expect(skill).toContainText("Next");
  await button(page, "2x").click();
  const log = page.getByLabel("Battle log").getByRole("listitem");
  await expect(log.filter({ hasText: `uses ${name}` }).first()).toBeVisible();
  await button(page, "Pause").click();
  await audit(page, "battle");

  await button(page, "Skip").click();
  await expect(heading(page, /Victory|Defeat|Draw/)).toBeVisible();
  const story = await log.allTextContents();
  expect(story.length).toBeGreaterThan(5);
  expect(story.length).toBeLessThanOrEqual(20);
  await audit(page, "battle-over");

  await link(page, "Watch the replay").click();
  await expect(heading(page, "Replay")).toBeVisible();
  await button(page, "Skip").click();
  await expect(log).toHaveText(story);
  await button(page, "Pause").click();
  await page.getByRole("slider").fill("3");
  await expect(page.getByText("Turn 3/50")).toBeVisible();
  await audit(page, "replay");
});

test("on an empty server, Watch stages one bot match for everyone", async ({ page, sdk }) => {
  await page.goto("/watch");
  await expect(page.getByText("Nobody is playing")).toBeVisible();
  await audit(page, "watch-empty");
  await button(page, "Watch a bot battle").click();
  await expect(page.getByLabel("Battle log").getByRole("listitem").first()).toBeVisible();
  await expect(button(page, "Pause")).toBeHidden();

  const { lobby } = await sdk("Ada");
  const duels = await Promise.all([1, 2, 3].map(async () => (await lobby.findMatchToWatch({ game: "duel" })).roomId));
  expect(new Set(duels).size).toBe(1);
  await page.goto("/watch");
  await audit(page, "watch");
  await link(page, /Strong bot vs Strong bot/).click();
  await page.waitForFunction(() =>
    /startup|active|recovery/.test(document.querySelector("canvas")?.dataset.stances ?? ""),
  );
});
