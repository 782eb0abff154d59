import { type Client, CloseCode, connect, Disconnected } from "@matchd/client";
import { signal } from "@preact/signals";
import { isText, stored } from "./storage";

const token = stored("token", "", isText);

export const session = signal<{ client?: Client; error?: unknown }>({});
export const connected = signal(true);

/** The signed-in client. A screen is drawn only while there is one. */
export function client(): Client {
  const current = session.peek().client;
  if (!current) throw new Disconnected("not signed in");
  return current;
}

function adopt(next: Client): void {
  const previous = session.peek().client;
  token.value = next.token;
  connected.value = true;
  session.value = { client: next };
  previous?.close();
  next.on("connected", (up) => (connected.value = up));
  next.on("closed", (error) => {
    if (session.peek().client === next) session.value = { error };
  });
}

/** Signs in as before, or as a new guest if the server does not know this browser. */
export async function signIn(): Promise<void> {
  session.value = {};
  try {
    adopt(
      await connect(location.origin, { token: token.value }).catch((error: unknown) => {
        if (error instanceof Disconnected && error.code === CloseCode.UNAUTHENTICATED) return connect(location.origin);
        throw error;
      }),
    );
  } catch (error) {
    session.value = { error };
  }
}

/** Signs in afresh with a token: after a change of name, or as a recovered account. */
export async function signInWith(next: string): Promise<void> {
  adopt(await connect(location.origin, { token: next }));
}
