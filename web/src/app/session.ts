import { type Client, CloseCode, connect, Disconnected } from "@matchd/client";
import { signal } from "@preact/signals";
import { isText, stored } from "./storage";

/** The SDK redials for a minute. After that the page goes on trying, so that a stream needs no hand on it. */
const SIGN_IN_AGAIN_MS = 3000;
/** Signing in again would take the seat from another tab, or be turned away again. */
const FINAL = [CloseCode.REPLACED, CloseCode.BANNED, CloseCode.UNSUPPORTED_VERSION, CloseCode.FORBIDDEN_ORIGIN];

const token = stored("token", "", isText);

export const session = signal<{ client?: Client; error?: unknown; signingIn?: boolean }>({});
export const connected = signal(true);

/** The signed-in client. A screen is drawn only while there is one. */
export function client(): Client {
  const current = session.peek().client;
  if (!current) throw new Disconnected("not signed in");
  return current;
}

function fail(error: unknown): void {
  const failed = (session.value = { error });
  if (error instanceof Disconnected && FINAL.includes(error.code)) return;
  setTimeout(() => session.peek() === failed && void signIn(), SIGN_IN_AGAIN_MS);
}

function adopt(next: Client): void {
  const previous = session.peek().client;
  token.value = next.token;
  connected.value = true;
  session.value = { client: next };
  previous?.close();
  next.on("connected", (up) => (connected.value = up));
  next.on("closed", (error) => {
    if (session.peek().client === next) fail(error);
  });
}

/** Signs in as before, or as a new guest if the server does not know this browser. */
export async function signIn(): Promise<void> {
  if (session.peek().signingIn) return;
  // A failure stays on the screen meanwhile, so that it does not flicker with each try.
  session.value = { error: session.peek().error, signingIn: true };
  try {
    adopt(
      await connect(location.origin, { token: token.value }).catch((error: unknown) => {
        if (error instanceof Disconnected && error.code === CloseCode.UNAUTHENTICATED) return connect(location.origin);
        throw error;
      }),
    );
  } catch (error) {
    fail(error);
  }
}

/** Signs in afresh with a token: after a change of name, or as a recovered account. */
export async function signInWith(next: string): Promise<void> {
  adopt(await connect(location.origin, { token: next }));
}
