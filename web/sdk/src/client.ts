import type { DescService } from "@bufbuild/protobuf";
import { type Calls, calls } from "./calls.js";
import { Emitter } from "./emitter.js";
import { Cancelled, Refusal } from "./errors.js";
import { Following } from "./following.js";
import { AuthService } from "./gen/matchd/v1/auth_pb.js";
import { BattleService } from "./gen/matchd/v1/battle_pb.js";
import { ExpeditionService } from "./gen/matchd/v1/expedition_pb.js";
import { ModeService } from "./gen/matchd/v1/modes_pb.js";
import { ProfileService } from "./gen/matchd/v1/profile_pb.js";
import { RankingService } from "./gen/matchd/v1/ranking_pb.js";
import { type MatchCall, TournamentService } from "./gen/matchd/v1/tournament_pb.js";
import { LobbyService } from "./gen/matchd/v1/lobby_pb.js";
import { ReplayService } from "./gen/matchd/v1/replay_pb.js";
import { type Player, RoomService } from "./gen/matchd/v1/rooms_pb.js";
import type { QueueStatus, RematchOffered, ServerMessage } from "./gen/matchd/v1/socket_pb.js";
import { Link, type Outgoing } from "./link.js";
import { Room } from "./room.js";

export interface ConnectOptions {
  /** An earlier client's token, or a studio's JWT. Without one, a guest account is made. */
  token?: string;
  /** The new guest's name. */
  name?: string;
}

export interface ClientEvents {
  /** False when the link drops, and true when it is back. */
  connected: boolean;
  /** The client has stopped for good. */
  closed: Error;
  /** The id of a room that has a seat for the player, and that this client has not joined. */
  matched: string;
  queueStatus: QueueStatus;
  rematchOffered: RematchOffered;
  /** A tournament waits for tournaments.readyUp. It repeats every few seconds until then. */
  matchCall: MatchCall;
  /** Every message from the socket, for the kinds that have no event of their own. */
  message: ServerMessage["kind"];
}

/** Signs in to the server at an http:// or https:// URL. */
export async function connect(serverUrl: string, options: ConnectOptions = {}): Promise<Client> {
  if (!/^https?:\/\/[^/]/.test(serverUrl)) {
    throw new TypeError(`the server's URL must look like http://127.0.0.1:8080, not ${JSON.stringify(serverUrl)}`);
  }
  const url = serverUrl.replace(/\/+$/, "");
  const token = options.token || (await calls(AuthService, url).signInGuest({ name: options.name })).token;
  const link = new Link(url, token);
  return new Promise((resolve, reject) => {
    link.on("closed", reject);
    const off = link.on("up", ({ player, liveRoomId, unseenDefences }) => {
      off();
      if (player) resolve(new Client(url, player, link, liveRoomId, unseenDefences));
      else link.close(new Error("the server did not name the player"));
    });
  });
}

/** One signed-in connection, which redials by itself. Make one with connect. */
export class Client extends Emitter<ClientEvents> {
  readonly lobby: Calls<typeof LobbyService>;
  readonly rooms: Calls<typeof RoomService>;
  readonly replays: Calls<typeof ReplayService>;
  readonly battle: Calls<typeof BattleService>;
  readonly auth: Calls<typeof AuthService>;
  readonly profile: Calls<typeof ProfileService>;
  readonly modes: Calls<typeof ModeService>;
  readonly expedition: Calls<typeof ExpeditionService>;
  readonly ranking: Calls<typeof RankingService>;
  readonly tournaments: Calls<typeof TournamentService>;

  readonly #link: Link;
  #room?: Room;
  #following?: Following;
  #joinedId = "";
  #calledTo: string;

  constructor(
    readonly url: string,
    readonly player: Player,
    link: Link,
    liveRoomId: string,
    /** Attacks that the player had yet to see when the link last came up. Later ones are `attacked` messages. */
    public unseenDefences: number,
  ) {
    super();
    this.#link = link;
    this.#calledTo = liveRoomId;
    this.lobby = this.service(LobbyService);
    this.rooms = this.service(RoomService);
    this.replays = this.service(ReplayService);
    this.battle = this.service(BattleService);
    this.auth = this.service(AuthService);
    this.profile = this.service(ProfileService);
    this.modes = this.service(ModeService);
    this.expedition = this.service(ExpeditionService);
    this.ranking = this.service(RankingService);
    this.tournaments = this.service(TournamentService);

    link.on("closed", (cause) => this.emit("closed", cause));
    link.on("down", () => this.emit("connected", false));
    link.on("up", (signedIn) => {
      this.unseenDefences = signedIn.unseenDefences;
      this.#callTo(signedIn.liveRoomId);
      this.emit("connected", true);
    });
    link.on("message", (kind) => {
      if (kind.case === "matched") this.#callTo(kind.value.roomId);
      else if (kind.case === "queueStatus") this.emit("queueStatus", kind.value);
      else if (kind.case === "rematchOffered") this.emit("rematchOffered", kind.value);
      else if (kind.case === "matchCall") this.emit("matchCall", kind.value);
      this.emit("message", kind);
    });
  }

  /** Signs the same player in again. A guest's is renewed with use, so save it on each run. */
  get token(): string {
    return this.#link.token;
  }

  /** The latest measured time to the server and back. */
  get roundTripMs(): number {
    return this.#link.roundTripMs;
  }

  /** Any service's calls, made as this player. */
  service<Service extends DescService>(service: Service): Calls<Service> {
    return calls(service, this.url, this.#link);
  }

  /** Sends a message that has no method of its own. It returns false between connections. */
  send(kind: Outgoing): boolean {
    return this.#link.send(kind, this.#link.newRequestId());
  }

  /** Takes the player's seat, leaving any other room. Listen before you next await. */
  join(roomId: string): Room {
    this.#joinedId = roomId;
    this.#calledTo = "";
    return this.#enter({ case: "join", value: { roomId } });
  }

  /** Enters as a spectator. Only a practice room needs a key. */
  watch(roomId: string, watchKey = ""): Room {
    return this.#enter({ case: "watch", value: { roomId, watchKey } });
  }

  /** Follows a tournament in place of any other, whatever room the client is in. Listen before you next await. */
  follow(tournamentId: string, organiserToken = ""): Following {
    this.#following?.stop();
    return (this.#following = new Following(this.#link, tournamentId, organiserToken));
  }

  /**
   * Waits in a game's queue, across redials, and returns the room to join: one from the queue, or any
   * other that the player is called to meanwhile. If pairing wins a race with the signal, nextMatch has the room.
   */
  async queue(game: string, choice = "", signal?: AbortSignal): Promise<string> {
    const requestId = this.#link.newRequestId();
    const enqueue = () => this.#link.send({ case: "enqueue", value: { game, choice } }, requestId);
    const failed = new AbortController();
    let confirmed = false; // Tells this ticket's end from that of the one before it.
    const stops = [
      this.#link.on("up", ({ liveRoomId }) => liveRoomId || enqueue()),
      this.#link.on("message", ({ case: kind, value }) => {
        if (kind === "error" && value.requestId === requestId) failed.abort(new Refusal(value.code, value.message));
        if (kind !== "queueStatus") return;
        if (confirmed && !value.waiting)
          failed.abort(new Cancelled("the ticket was cancelled from another connection"));
        confirmed = value.waiting;
      }),
    ];
    // At once, so that it cannot follow the caller's next ticket.
    const dequeue = () => {
      this.send({ case: "dequeue", value: {} });
      failed.abort(new Cancelled("the ticket was cancelled"));
    };
    try {
      if (signal?.aborted) throw new Cancelled("the ticket was cancelled");
      signal?.addEventListener("abort", dequeue);
      this.#calledTo = "";
      enqueue();
      return await this.nextMatch(failed.signal);
    } finally {
      signal?.removeEventListener("abort", dequeue);
      for (const stop of stops) stop();
    }
  }

  /** Waits for a room that this client has yet to join: a match in progress, an accepted invite, a rematch. */
  async nextMatch(signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    if (this.#link.closed) throw this.#link.closed;
    if (this.#calledTo) return this.#calledTo;
    const stops: (() => void)[] = [];
    return new Promise<string>((resolve, reject) => {
      const abort = () => reject(signal?.reason as Error);
      signal?.addEventListener("abort", abort);
      stops.push(this.on("matched", resolve), this.on("closed", reject), () =>
        signal?.removeEventListener("abort", abort),
      );
    }).finally(() => {
      for (const stop of stops) stop();
    });
  }

  /** Hangs up, which cancels a ticket and drops out of a room. */
  close(): void {
    this.#link.close(new Cancelled("the client is closed"));
  }

  #enter(entry: ConstructorParameters<typeof Room>[2]): Room {
    this.#room?.leave();
    return (this.#room = new Room(this.#link, this.rooms, entry));
  }

  #callTo(roomId: string): void {
    this.#calledTo = roomId === this.#joinedId ? "" : roomId;
    if (this.#calledTo) this.emit("matched", roomId);
  }
}
