import { readFile } from "node:fs/promises";
import NodeSocket from "ws";

// Node 20 has no WebSocket of its own.
export const openSocket = (url: string): WebSocket => new NodeSocket(url) as unknown as WebSocket;

export const compileSim = async (): Promise<WebAssembly.Module> =>
  WebAssembly.compile(await readFile(new URL("../../wasm/duel.wasm", import.meta.url)));
