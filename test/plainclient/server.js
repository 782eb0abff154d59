// Runs a throwaway matchd for the tests.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const adminKey = "an-admin-key-for-the-tests";

export async function startServer(timeScale) {
  const dir = mkdtempSync(join(tmpdir(), "matchd-plainclient-"));
  process.once("exit", () => rmSync(dir, { recursive: true, force: true }));

  let binary = process.env.MATCHD_BINARY;
  if (!binary) {
    binary = join(dir, "matchd");
    const cwd = new URL("../..", import.meta.url);
    execFileSync("go", ["build", "-o", binary, "./cmd/matchd"], { cwd, stdio: "inherit" });
  }

  const flags = ["--json", "--listen", "127.0.0.1:0", "--data", join(dir, "data")];
  flags.push("--time-scale", String(timeScale), "--log-level", "warn", "--admin-key", adminKey);
  const child = spawn(binary, flags, { stdio: ["ignore", "pipe", "inherit"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = () => {
    child.kill();
    return exited;
  };
  for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, stop };
  throw new Error("matchd stopped before it printed its URL");
}
