import { test as base } from "@playwright/test";
import { Server } from "./server";

export { expect } from "@playwright/test";

export const test = base.extend<{ timeScale: number; server: Server }>({
  timeScale: [1, { option: true }],
  server: async ({ timeScale }, use) => {
    const server = new Server(timeScale);
    await server.start();
    await use(server);
    await server.remove();
  },
});
