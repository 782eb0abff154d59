import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Cancelled, checksum, CloseCode, connect, DuelSim, ErrorCode, fromBinary } from "@matchd/client";
import { DuelIntroSchema, DuelPhase, DuelViewSchema } from "@matchd/client/schema/duel";
import { Outcome } from "@matchd/client/schema/rooms";
import type { Welcome } from "@matchd/client/schema/socket";
import { web } from "./build";
import { brawl } from "./fight";
import { expect, test } from "./fixtures";

test.use({ timeScale: 8 });

/** Go's rand.NewPCG(seed, 0).IntN, which draws the golden sets' inputs. */
function goRandom(seed: bigint): (below: number) => number {
  let state = seed << 64n;
  return (below) => {
    state = BigInt.asUintN(128, state * 0x2360ed051fc65da44385df649fccf645n + 0x5851f42d4c957f2d14057b7ef767814fn);
    let word = state >> 64n;
    word = BigInt.asUintN(64, (word ^ (word >> 32n)) * 0xda942042e4dd58b5n);
    word = BigInt.asUintN(64, (word ^ (word >> 48n)) * (BigInt.asUintN(64, state) | 1n));
    return Number(below & (below - 1) ? (word * BigInt(below)) >> 64n : word % BigInt(below));
  };
}

test("the WebAssembly sim gives the server's golden checksums, in under 1 MiB", async ({ sdk }) => {
  const [ash, birch] = [await sdk("Ada"), await sdk("Bo")];
  const { code } = await ash.lobby.createInvite({ game: "duel", choice: "ash" });
  const room = birch.join((await birch.lobby.acceptInvite({ code, choice: "birch" })).roomId);
  const welcome = await new Promise<Welcome>((resolve) => room.on("welcome", resolve));
  const sim = await DuelSim.load();
  const choices = [0, 1, 1, 1, 1, 2, 4, 4, 8, 16, 32, 64, 1 | 8, 4 | 16];
  // TestGoldenSets in games/duel holds the server to the same two.
  for (const [seed, golden] of [
    [1n, 0xef57f466],
    [2n, 0xdcb8cb04],
  ] as const) {
    expect(sim.start(fromBinary(DuelIntroSchema, welcome.intro))).toBe(true);
    const random = goRandom(seed);
    const trail = Buffer.alloc(4 * 20_000);
    let length = 0;
    for (let held = [0, 0]; sim.view().phase !== DuelPhase.OVER;) {
      held = held.map((buttons) => (random(8) === 0 ? (choices[random(choices.length)] ?? 0) : buttons));
      sim.step(held);
      length = trail.writeUInt32BE(checksum(sim.save()), length);
    }
    expect(checksum(trail.subarray(0, length))).toBe(golden);
  }
  expect(gzipSync(readFileSync(join(web, "sdk/wasm/duel.wasm"))).length).toBeLessThan(1 << 20);
});

test.describe("against the server's clock", () => {
  // Any faster, and on a busy machine every input comes too late. Like the browsers' duels, it gets a second try.
  test.use({ timeScale: 3 });
  test.describe.configure({ retries: process.env.CI ? 1 : 0 });

  test("a predicted duel agrees with the server's every view, across a crash", async ({ sdk, server }) => {
    const clients = [await sdk("Ada"), await sdk("Bo")] as const;
    const [roomId] = await Promise.all([clients[0].queue("duel"), clients[1].queue("duel")]);
    const [room, other] = [brawl(clients[0], roomId), brawl(clients[1], roomId)];
    const sim = await DuelSim.load();
    const differing: number[] = [];
    room.on("welcome", ({ intro, state }) => sim.start(fromBinary(DuelIntroSchema, intro)) && sim.restore(state));
    room.on("snapshot", ({ tick, buttons, quits, view }) => {
      sim.step(buttons, quits);
      if (JSON.stringify(sim.view()) !== JSON.stringify(fromBinary(DuelViewSchema, view)) && room.stats.resumes)
        differing.push(tick);
    });
    const often = { intervals: [20], timeout: 60_000 };
    await expect.poll(() => room.play(0)?.sides[0]?.health, often).toBeLessThan(1000);
    await server.kill();
    await server.start();
    await expect.poll(() => room.play(0)?.round, often).toBeGreaterThan(1);
    other.surrender();
    expect((await room.result).seats[room.seat ?? -1]?.won).toBe(true);
    expect(room.stats).toMatchObject({ desyncs: 0, resumes: 1 });
    expect(differing).toEqual([]);
    expect((await clients[0].join(roomId).result).outcome).toBe(Outcome.DECIDED);
  });
});

test("failures are typed", async ({ sdk, server }) => {
  const client = await sdk("Ada");
  await expect(client.lobby.playBot({ game: "chess" })).rejects.toMatchObject({
    name: "Refusal",
    code: ErrorCode.NOT_FOUND,
  });
  await expect(client.queue("chess")).rejects.toMatchObject({ code: ErrorCode.NOT_FOUND });
  await expect(client.join("gone").result).rejects.toMatchObject({ code: ErrorCode.NOT_FOUND });
  await expect(client.queue("duel", "", AbortSignal.timeout(50))).rejects.toBeInstanceOf(Cancelled);
  await expect(connect(server.url, { token: "expired" })).rejects.toMatchObject({ code: CloseCode.UNAUTHENTICATED });
  await expect(connect("localhost:8080")).rejects.toThrow("must look like http://");
  await server.kill();
  await expect(connect(server.url)).rejects.toMatchObject({ name: "Disconnected" });
});

test("the packed SDK plays the manual's battle, outside the checkout", ({ server }) => {
  const folder = mkdtempSync(join(tmpdir(), "matchd-sdk-"));
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  const [, script = ""] = /```js\n(.*?)```/s.exec(readFileSync(join(web, "../docs/typescript.md"), "utf8")) ?? [];
  expect(script.trim().split("\n").length).toBeLessThanOrEqual(20);
  writeFileSync(join(folder, "battle.mjs"), script);
  writeFileSync(join(folder, "package.json"), "{}");
  const tarball = run("npm", "pack", "--silent", "--ignore-scripts", join(web, "sdk")).trim();
  run("npm", "install", "--silent", "--prefer-offline", "--no-audit", `./${tarball}`);
  expect(run("node", "battle.mjs", server.url)).toMatch(/^turn 1: \d+ to \d+\n.*^You (won|did not win)\.\n$/ms);
  run("node", "--input-type=module", "--eval", 'await (await import("@matchd/client")).DuelSim.load()');
  rmSync(folder, { recursive: true });
});
