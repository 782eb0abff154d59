// A matchd client with no sim, written from docs/protocol.md and the .proto files alone.
// A shipped game would add the redial after 2 s of silence, with a back-off.
import { on, once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import WebSocket from "ws";

const protoDir = fileURLToPath(new URL("../../proto", import.meta.url));
const schema = new protobuf.Root();
// Imports are relative to proto/, not to the file that has them.
schema.resolvePath = (_, file) => join(protoDir, file);
const protoFiles = readdirSync(join(protoDir, "matchd/v1")).filter((f) => f.endsWith(".proto"));
schema.loadSync(protoFiles.map((file) => `matchd/v1/${file}`)).resolveAll();

export const Button = schema.lookupEnum("matchd.v1.DuelButton").values;

export function encode(name, fields) {
  const type = schema.lookupType(`matchd.v1.${name}`);
  return type.encode(type.fromObject(fields)).finish();
}

// Zeros are not sent, so `defaults` puts them back. An absent `optional` stays undefined, which is
// how seat 0 differs from a spectator. `oneofs` sets `kind` to the name of the field that came.
export function decode(name, bytes) {
  const type = schema.lookupType(`matchd.v1.${name}`);
  const options = { defaults: true, oneofs: true, enums: String, longs: Number };
  return type.toObject(type.decode(bytes), options);
}

export function checksum(bytes) {
  let hash = 2166136261;
  // A plain * would lose the low bits to floating point.
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 16777619);
  return hash >>> 0;
}

/** A matchd.v1.Error, from a call or from the socket. Branch on `code`. */
export class Refusal extends Error {
  constructor({ code, message, requestId }) {
    super(message);
    this.code = code;
    this.requestId = requestId;
  }
}

/** Makes a call such as "LobbyService/CreateInvite". In binary, so replies decode as on the socket. */
export async function call(url, method, request = {}, token) {
  const name = method.split("/")[1];
  const headers = { "Content-Type": "application/proto" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const body = encode(`${name}Request`, request);
  const reply = await fetch(`${url}/matchd.v1.${method}`, { method: "POST", headers, body });
  if (reply.status === 200) return decode(`${name}Response`, Buffer.from(await reply.arrayBuffer()));

  // A refusal is JSON even when the request was not.
  const { message, details } = await reply.json();
  if (!details) throw new Error(`${method}: ${message}`);
  throw new Refusal(decode("Error", Buffer.from(details[0].value, "base64")));
}

const payloadPrefix = { duel: "Duel", battle: "Battle" };

/** One connection. It is read by pulling, so no message can slip by between two awaits. */
export class Client {
  /** The room, from its latest Welcome: id, game, seat and intro, kept current in tick and view. */
  room;
  #socket;
  #inbox;
  #closeCode;
  #input;

  static async connect(url, token) {
    const client = new Client(url);
    await once(client.#socket, "open");
    client.send({ hello: { version: "PROTOCOL_VERSION_1", token } });
    const { player, liveRoomId } = await client.until("signedIn");
    return Object.assign(client, { token, player, liveRoomId });
  }

  constructor(url) {
    this.#socket = new WebSocket(`${url.replace(/^http/, "ws")}/ws`);
    this.#socket.on("close", (code) => (this.#closeCode = code));
    this.#inbox = on(this.#socket, "message", { close: ["close"] });
  }

  send(message) {
    this.#socket.send(encode("ClientMessage", message));
  }

  /** Cuts the link with no close frame, as a lost network does. */
  drop() {
    this.#socket.terminate();
  }

  /** Returns the next ServerMessage, having applied it to `room`. Throws a refusal. */
  async receive() {
    const { done, value } = await this.#inbox.next();
    if (done) throw new Error(`the socket closed with code ${this.#closeCode}`);
    const message = decode("ServerMessage", value[0]);
    if (message.welcome) this.#enter(message.welcome);
    if (message.snapshot) this.#show(message.snapshot);
    // A mistimed input is only lag: the next one says again what is held.
    if (message.error && !message.error.code.startsWith("ERROR_CODE_INPUT_TOO_")) {
      throw new Refusal(message.error);
    }
    return message;
  }

  /** Reads on to the next message of a kind, and returns its body. */
  async until(kind) {
    for (;;) {
      const message = await this.receive();
      if (message.kind === kind) return message[kind];
    }
  }

  join(roomId) {
    this.send({ join: { roomId } });
    return this.until("welcome");
  }

  watch(roomId) {
    this.send({ watch: { roomId } });
    return this.until("welcome");
  }

  /** Says which buttons are held, `lead` ticks from now. Call it on every snapshot. */
  hold(buttons, lead) {
    const last = this.#input;
    const tick = Math.max(this.room.tick + 1 + lead, last ? last.tick + 1 : 0);
    // The server lets go of buttons that it has not heard about lately, so repeat them.
    if (last?.buttons === buttons && tick - last.tick < 15) return;
    this.#input = { tick, buttons };
    this.send({ input: this.#input });
  }

  // A Welcome can come at any time, and replaces all that was known of the room.
  #enter({ room, seat, intro, snapshot }) {
    if (room.id !== this.room?.id) this.#input = undefined;
    this.room = { id: room.id, game: room.game, seat };
    this.room.intro = decode(`${payloadPrefix[room.game]}Intro`, intro);
    this.#show(snapshot);
  }

  #show({ tick, view, events }) {
    const prefix = payloadPrefix[this.room.game];
    this.room.tick = tick;
    this.room.view = decode(`${prefix}View`, view);
    this.room.events = decode(`${prefix}Events`, events).events;
  }
}
