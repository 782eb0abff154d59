import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Calls } from "./calls.js";
import { checksum } from "./checksum.js";
import { Emitter } from "./emitter.js";
import { Cancelled, Refusal } from "./errors.js";
import { BattleCommandSchema } from "./gen/matchd/v1/battle_pb.js";
import type { DuelView } from "./gen/matchd/v1/duel_pb.js";
import { ErrorCode, type Error as ErrorMessage } from "./gen/matchd/v1/errors_pb.js";
import type { Result, Room as RoomInfo, RoomService } from "./gen/matchd/v1/rooms_pb.js";
import {
  type Pace,
  RoomPhase,
  type RoomStatus,
  type ServerMessage,
  type Snapshot,
  type Welcome,
} from "./gen/matchd/v1/socket_pb.js";
import type { Link, Outgoing } from "./link.js";
import { Pacer } from "./pacer.js";
import { Prediction } from "./prediction.js";
import { DuelSim } from "./sim.js";

/** The wait before asking again for a room that the server cannot give yet. */
const REENTER_AFTER_MS = 250;
/** The picture is this far behind the stamp. Waiting for the next animation frame adds up to one more. */
const INPUT_DELAY_TICKS = 1;
/** The longest gap between inputs. The server lets go of the buttons at twice that. */
const REPEAT_TICKS = 15;
/** The server refuses a stamp that is further ahead. */
const MAX_LEAD_TICKS = 60;

type Entry =
  { case: "join"; value: { roomId: string } } | { case: "watch"; value: { roomId: string; watchKey: string } };

export interface RoomEvents {
  /** Replaces all that is known of the room. It comes first, and again after a resume or a gap. */
  welcome: Welcome;
  /** Each tick that the server sends, once its checksum has been checked. */
  snapshot: Snapshot;
  status: RoomStatus;
  private: Uint8Array;
  /** An input, a command or a private message that the server turned down. */
  refusal: Refusal;
}

/** The client's presence in a room, as a player or a spectator. It resumes after a drop by itself. */
export class Room extends Emitter<RoomEvents> {
  readonly id: string;
  /** The stored result, even of a room that had already ended. It fails if the room is left or refused. */
  readonly result: Promise<Result>;
  /** Who plays what. It is set by the first welcome, or else with the result. */
  info?: RoomInfo;
  /** Undefined for a spectator, and before the first welcome. */
  seat?: number;
  readonly stats = { desyncs: 0, resumes: 0, inputs: 0 };

  readonly #link: Link;
  readonly #rooms: Calls<typeof RoomService>;
  readonly #entry: Entry;
  readonly #requestId: number;
  /** Undefined once the room is over for this client. */
  #finish?: (outcome: Result | Error) => void;
  #retry?: ReturnType<typeof setTimeout>;
  /** While synced is unset, snapshots are skipped until the next welcome. */
  #synced = false;
  #resuming = false;
  #tick = 0;
  #pacer?: Pacer;
  #sent = { frame: 0, stamp: 0, buttons: 0, gathered: 0 };
  #sim?: DuelSim | "loading";
  #prediction?: Prediction;

  constructor(link: Link, rooms: Calls<typeof RoomService>, entry: Entry) {
    super();
    this.id = entry.value.roomId;
    this.#link = link;
    this.#rooms = rooms;
    this.#entry = entry;
    this.#requestId = link.newRequestId();
    const stops = [
      link.on("message", (kind) => this.#receive(kind)),
      link.on("up", () => this.#enter()),
      link.on("down", () => {
        this.#synced = false;
        this.#resuming = this.info !== undefined;
      }),
      link.on("closed", (cause) => this.#finish?.(cause)),
    ];
    this.result = new Promise((resolve, reject) => {
      this.#finish = (outcome) => {
        this.#finish = undefined;
        this.#synced = false;
        clearTimeout(this.#retry);
        for (const stop of stops) stop();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
    });
    this.result.catch(() => undefined); // Nobody is obliged to await it.
    if (link.closed) this.#finish?.(link.closed);
    this.#enter();
  }

  /**
   * Call this on every frame with the buttons held. It sends them when they are due, and returns a duel as it
   * should be drawn now. While there is no prediction it returns undefined: draw the latest snapshot.
   */
  play(buttons: number): DuelView | undefined {
    const now = performance.now();
    const due = this.#synced ? this.#pacer?.stamp(now) : undefined;
    if (due === undefined) return undefined;
    const sent = this.#sent;
    const stamp = Math.min(due, this.#tick + MAX_LEAD_TICKS);
    sent.gathered |= buttons; // A tap between two ticks still counts.
    if (stamp > sent.frame) {
      if (sent.gathered !== sent.buttons || stamp >= sent.stamp + REPEAT_TICKS || sent.stamp === 0) {
        this.#send({ case: "input", value: { tick: stamp, buttons: sent.gathered } });
        this.#pacer?.noteSent(stamp, now);
        this.#prediction?.press(stamp, sent.gathered);
        sent.stamp = stamp;
        sent.buttons = sent.gathered;
        this.stats.inputs++;
      }
      sent.frame = stamp;
      sent.gathered = 0;
    }
    return this.#prediction?.at(sent.frame - INPUT_DELAY_TICKS);
  }

  /** Chooses for the next turn of a battle. A studio's own game passes its encoded command. */
  command(command: MessageInitShape<typeof BattleCommandSchema> | Uint8Array): boolean {
    const payload =
      command instanceof Uint8Array ? command : toBinary(BattleCommandSchema, create(BattleCommandSchema, command));
    return this.#act({ case: "command", value: { payload } });
  }

  /** Sends the game a message that is no part of play. Like every send, it returns false until the room is rejoined. */
  sendPrivate(payload: Uint8Array): boolean {
    return this.#act({ case: "private", value: { payload } });
  }

  /** Pauses, speeds up or skips a solo match. */
  setPace(pace: Pace): boolean {
    return this.#act({ case: "setPace", value: { pace } });
  }

  surrender(): boolean {
    return this.#act({ case: "surrender", value: {} });
  }

  /** Exits the room. For a player it is a drop: the match goes on, and joining again resumes it. */
  leave(): void {
    this.#send({ case: "leave", value: {} });
    this.#finish?.(new Cancelled("the client left the room"));
  }

  /** After a redial, the server may take some seconds to let the client back in. */
  #act(kind: Outgoing): boolean {
    return !this.#resuming && this.#send(kind);
  }

  #send(kind: Outgoing, requestId = 0): boolean {
    return this.#finish !== undefined && this.#link.send(kind, requestId);
  }

  /** If this cannot be sent, the next connection asks. */
  #enter(): void {
    this.#send(this.#entry, this.#requestId);
  }

  #receive({ case: kind, value }: ServerMessage["kind"]): void {
    if (kind === "snapshot" && this.#synced) this.#snapshot(value);
    else if (kind === "welcome") this.#welcome(value);
    else if (kind === "error") this.#refused(value);
    else if (kind === "private" && this.info) this.emit("private", value.payload);
    else if (kind === "roomStatus" && this.info) {
      this.#setClock(value);
      this.emit("status", value);
    } else if (kind === "ended" && value.roomId === this.id) {
      if (this.info && value.result) this.#finish?.(value.result);
      else void this.#fetchResult();
    }
  }

  #welcome(welcome: Welcome): void {
    if (welcome.room?.id !== this.id || (welcome.seat === undefined) !== (this.#entry.case === "watch")) return;
    if (this.#resuming) {
      this.stats.resumes++;
      this.#sent = { frame: 0, stamp: 0, buttons: 0, gathered: 0 };
    }
    this.info = welcome.room;
    this.seat = welcome.seat;
    this.#synced = true;
    this.#resuming = false;
    this.#tick = welcome.snapshot?.tick ?? 0;
    this.#setClock(welcome.status);
    this.#prediction = undefined;
    if (this.#sim instanceof DuelSim) this.#prediction = Prediction.from(this.#sim, welcome);
    else if (!this.#sim && DuelSim.predicts(welcome)) this.#loadSim();
    this.emit("welcome", welcome);
  }

  /** The duel is playable from snapshots while the sim loads, and if it never does. */
  #loadSim(): void {
    this.#sim = "loading";
    DuelSim.load().then(
      (sim) => {
        this.#sim = sim;
        this.#send({ case: "resync", value: {} }, this.#requestId);
      },
      () => (this.#sim = undefined),
    );
  }

  #setClock(status?: RoomStatus): void {
    this.#pacer = status?.phase === RoomPhase.PLAYING ? new Pacer(status.tickIntervalNs / 1e6) : undefined;
  }

  #snapshot(snapshot: Snapshot): void {
    // With buttons, the checksum is of a state that only a prediction has.
    const sound =
      this.#prediction?.confirm(snapshot) ??
      (snapshot.buttons.length > 0 || checksum(snapshot.view) === snapshot.checksum);
    if (!sound) {
      this.stats.desyncs++;
      this.#synced = false;
      this.#send({ case: "resync", value: { checksumMismatch: true } }, this.#requestId);
      return;
    }
    this.#tick = snapshot.tick;
    this.#pacer?.observe(snapshot, performance.now(), this.#link.roundTripMs);
    this.emit("snapshot", snapshot);
  }

  #refused({ code, message, requestId }: ErrorMessage): void {
    const adopting = code === ErrorCode.UNAVAILABLE && (this.info !== undefined || this.#entry.case === "join");
    if (requestId !== this.#requestId) {
      if (requestId === 0 && this.info) this.emit("refusal", new Refusal(code, message));
    } else if (adopting || code === ErrorCode.RATE_LIMITED) this.#enterLater();
    else if (code === ErrorCode.ROOM_ENDED) void this.#fetchResult();
    else this.#finish?.(new Refusal(code, message));
  }

  #enterLater(): void {
    if (this.#finish) this.#retry = setTimeout(() => this.#enter(), REENTER_AFTER_MS);
  }

  async #fetchResult(): Promise<void> {
    const reply = await this.#rooms.getResult({ roomId: this.id }).catch(() => undefined);
    this.info ??= reply?.room;
    if (reply?.result) this.#finish?.(reply.result);
    else this.#enterLater(); // The answer to that decides whether to ask again.
  }
}
