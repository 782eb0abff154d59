import { openSocket } from "#platform";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Emitter } from "./emitter.js";
import { Disconnected } from "./errors.js";
import { CloseCode } from "./gen/matchd/v1/errors_pb.js";
import {
  ClientMessageSchema,
  ProtocolVersion,
  type ServerMessage,
  ServerMessageSchema,
  type SignedIn,
} from "./gen/matchd/v1/socket_pb.js";

/** Silence is counted in checks and not by the clock, so a tab that was frozen does not blame its link. */
const CHECK_EVERY_MS = 500;
/** The server is never quiet for 2 s. A dial gets 4 s, for TCP, the upgrade and the Hello. */
const DEAD_AFTER_CHECKS = 4,
  DIAL_CHECKS = 8;
const PING_EVERY_CHECKS = 4;
const FIRST_BACKOFF_MS = 100,
  MAX_BACKOFF_MS = 2000,
  REDIAL_FOR_MS = 60_000;
/**
 * A server that sends a client away is up, and a room may be waiting, so the first redial is prompt. Not so on a
 * link that has only just come up, which could then spin.
 */
const PROMPT_BACKOFF_MS = 20,
  SETTLED_AFTER_MS = 1000;
const WORTH_REDIALLING = [
  CloseCode.UNSPECIFIED,
  CloseCode.SILENT,
  CloseCode.TOO_SLOW,
  CloseCode.TOO_MANY_CONNECTIONS,
  CloseCode.GOING_AWAY,
];

export type Outgoing = NonNullable<MessageInitShape<typeof ClientMessageSchema>["kind"]>;

interface LinkEvents {
  up: SignedIn;
  down: undefined;
  message: ServerMessage["kind"];
  closed: Error;
}

/** One signed-in socket after another. It knows nothing of rooms or queues. */
export class Link extends Emitter<LinkEvents> {
  roundTripMs = 0;
  /** Why there will be no more sockets. */
  closed?: Error;

  #socket?: WebSocket;
  #hangUp?: () => void;
  #lastRequestId = 0;
  #backoffMs = FIRST_BACKOFF_MS;
  /** A first dial that fails is not tried again. */
  #giveUpAt = 0;
  #upAt = 0;

  constructor(
    private readonly url: string,
    public token: string,
  ) {
    super();
    this.#dial();
  }

  newRequestId(): number {
    return ++this.#lastRequestId;
  }

  /** Returns false, with nothing sent, between connections. */
  send(kind: Outgoing, requestId = 0): boolean {
    this.#socket?.send(encode(kind, requestId));
    return this.#socket !== undefined;
  }

  close(cause: Error): void {
    if (this.closed) return;
    this.#hangUp?.();
    this.closed = cause;
    this.emit("closed", cause);
  }

  #dial(): void {
    const socket = openSocket(`${this.url.replace(/^http/, "ws")}/ws`);
    let checks = 0,
      checksLeft = DIAL_CHECKS,
      askedAt = 0;
    const watch = setInterval(() => {
      if (checksLeft-- === 0) this.#lost(new Disconnected("the server went silent"));
      else if (checks++ % PING_EVERY_CHECKS === 0 && this.send({ case: "ping", value: { id: checks } }))
        askedAt = performance.now();
    }, CHECK_EVERY_MS);
    this.#hangUp = () => {
      clearInterval(watch);
      socket.onopen = socket.onmessage = socket.onclose = null;
      this.#socket = undefined;
      socket.close();
    };

    socket.binaryType = "arraybuffer";
    socket.onerror = () => undefined; // The close that follows says all that is known.
    socket.onclose = ({ code, reason }: { code: CloseCode; reason: string }) =>
      this.#lost(
        code >= CloseCode.MALFORMED
          ? new Disconnected(`the server hung up: ${reason}`, code)
          : new Disconnected(`no connection to ${this.url}`),
      );
    socket.onopen = () => {
      askedAt = performance.now();
      socket.send(encode({ case: "hello", value: { version: ProtocolVersion.PROTOCOL_VERSION_1, token: this.token } }));
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      checksLeft = DEAD_AFTER_CHECKS;
      const { kind } = fromBinary(ServerMessageSchema, new Uint8Array(data));
      if (kind.case === "pong" || kind.case === "signedIn") this.roundTripMs = performance.now() - askedAt;
      if (kind.case === "signedIn") {
        this.#socket = socket;
        this.#upAt = performance.now();
        this.token = kind.value.renewedToken || this.token;
        this.emit("up", kind.value);
      } else {
        this.emit("message", kind);
      }
    };
  }

  #lost(cause: Disconnected): void {
    const wasUp = this.#socket !== undefined;
    if (wasUp) {
      const sentAway = cause.code === CloseCode.GOING_AWAY && performance.now() - this.#upAt >= SETTLED_AFTER_MS;
      this.#backoffMs = sentAway ? PROMPT_BACKOFF_MS : FIRST_BACKOFF_MS;
      this.#giveUpAt = Date.now() + REDIAL_FOR_MS;
    }
    if (!WORTH_REDIALLING.includes(cause.code) || Date.now() > this.#giveUpAt) {
      this.close(cause);
      return;
    }
    this.#hangUp?.();
    const wait = setTimeout(() => this.#dial(), (this.#backoffMs * (1 + Math.random())) / 2);
    this.#hangUp = () => clearTimeout(wait);
    this.#backoffMs = Math.min(Math.max(2 * this.#backoffMs, FIRST_BACKOFF_MS), MAX_BACKOFF_MS);
    if (wasUp) this.emit("down", undefined);
  }
}

const encode = (kind: Outgoing, requestId = 0) =>
  toBinary(ClientMessageSchema, create(ClientMessageSchema, { kind, requestId }));
