import { defaultClientConditions, defineConfig } from "vite";

// npm run dev serves the page from source, in front of a matchd on its default address.
const server = "http://127.0.0.1:8080";

export default defineConfig({
  resolve: { conditions: ["matchd-source", ...defaultClientConditions] },
  // The content security policy allows no inline asset.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  server: { proxy: { "/matchd.v1.": server, "/replays/": server, "/ws": { target: server, ws: true } } },
});
