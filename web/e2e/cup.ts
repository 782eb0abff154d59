import { readFileSync } from "node:fs";
import type { Client } from "@matchd/client";
import type { Page } from "@playwright/test";
import { button, expect } from "./fixtures";

export const match = (page: Page, number: number) => page.getByRole("group", { name: `Match ${number}`, exact: true });

export async function enterResult(page: Page, number: number, winner: string): Promise<void> {
  await expect(match(page, number)).toContainText("Called");
  await button(page, `Manage match ${number}`).click();
  await page.getByRole("radio", { name: winner }).check();
  await button(page, "Enter the result").click();
}

export async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await file.path(), "utf8");
}

export async function createCup(
  organiser: Client,
  settings: { game: string; checkIn?: boolean },
  names: string[] = [],
) {
  const made = await organiser.tournaments.createTournament({
    settings: { name: "Friday Cup", size: 8, listed: true, ...settings },
    entrantList: Buffer.from(names.join("\n")),
  });
  const tournamentId = made.tournament?.id ?? "";
  const start = () => organiser.tournaments.organise({ tournamentId, action: { case: "start", value: true } });
  return { ...made, tournamentId, start };
}
