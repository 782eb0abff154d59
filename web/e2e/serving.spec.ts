import { expect, test } from "./fixtures";

test("the server is ready for a browser", async ({ page, server }) => {
  await page.goto(`${server.url}/readyz`);
  await expect(page.locator("body")).toHaveText("ready");
});
