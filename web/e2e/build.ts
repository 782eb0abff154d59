import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";

export const web = resolve(import.meta.dirname, "..");
const cache = join(web, "node_modules/.cache");
export const binary = join(cache, "matchd");

const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: web, stdio: "inherit" });

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

/** Builds the SDK, the page and the real server. An overlay embeds the new page, so the committed dist/ is left alone. */
export default function build(): void {
  const [committed, built, overlay] = [join(web, "dist"), join(cache, "dist"), join(cache, "overlay.json")];
  run("npm", "run", "--silent", "build", "--workspace=sdk");
  run("npx", "vite", "build", "--logLevel=warn", `--outDir=${built}`);
  const replaced: Record<string, string> = {};
  for (const file of filesUnder(committed)) replaced[join(committed, file)] = "";
  for (const file of filesUnder(built)) replaced[join(committed, file)] = join(built, file);
  writeFileSync(overlay, JSON.stringify({ Replace: replaced }));
  run("go", "build", `-overlay=${overlay}`, "-o", binary, "../cmd/matchd");
}
