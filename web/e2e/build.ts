import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const web = resolve(import.meta.dirname, "..");
export const binary = resolve(web, "node_modules/.cache/matchd");

/** Builds the real server, once for the whole run. */
export default function build(): void {
  execFileSync("go", ["build", "-o", binary, "./cmd/matchd"], { cwd: resolve(web, ".."), stdio: "inherit" });
}
