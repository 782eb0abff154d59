export const openSocket = (url: string): WebSocket => new WebSocket(url);

export const compileSim = (): Promise<WebAssembly.Module> =>
  WebAssembly.compileStreaming(fetch(new URL("../../wasm/duel.wasm", import.meta.url)));
