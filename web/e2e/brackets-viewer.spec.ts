import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { binary } from "./build";
import { expect, test } from "./fixtures";

const { resolve } = createRequire(import.meta.url);

test.use({ timeScale: 100 });

test("a tournament's export loads in brackets-viewer, and shows the champion", async ({ page, server }) => {
  async function tournament(args: string[], input = ""): Promise<unknown> {
    const flags = ["--json", "--server", server.url, "--admin-key", server.adminKey];
    const running = promisify(execFile)(binary, ["tournament", ...args, ...flags]);
    running.child.stdin?.end(input);
    return JSON.parse((await running).stdout);
  }
  // The two people never come, so there are forfeits beside the bots' games.
  const create = "create --game battle --size 8 --fill-bots --deadline 10s --entrants -".split(" ");
  const { id } = (await tournament(create, "김민준\n<b>Fox</b>\n")) as { id: string };
  await tournament(["start", id]);
  const { champion } = (await tournament(["show", id, "--watch"])) as { champion: string };
  const file = await tournament(["export", id]);

  // The viewer reads cookies, so its page needs an origin.
  const body = '<meta charset="utf-8"><link rel="icon" href="data:,"><div class="brackets-viewer"></div>';
  await page.route("**/viewer", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${server.url}/viewer`);
  await page.addStyleTag({ path: resolve("brackets-viewer/dist/brackets-viewer.min.css") });
  await page.addScriptTag({ path: resolve("brackets-viewer/dist/brackets-viewer.min.js") });
  await page.evaluate(`window.bracketsViewer.render(${JSON.stringify(file)})`);

  const rounds = page.locator(".round");
  await expect(rounds).toHaveCount(3);
  await expect(page.locator(".match")).toHaveCount(7);
  await expect(rounds.last().locator(".participant.win .name")).toHaveText(champion);
  await expect(rounds.first()).toContainText("김민준");
  await expect(rounds.first()).toContainText("<b>Fox</b>");
});
