import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { Coach, fromBinary, toBinary } from "@matchd/client";
import { CoachPlaybackSchema, CoachProgressSchema, CoachSceneSchema } from "@matchd/client/schema/coach";
import { DuelIntroSchema } from "@matchd/client/schema/duel";
import { ResultSchema, RoomSchema } from "@matchd/client/schema/rooms";
import { stored } from "../app/storage";

const KEPT_MATCHES = 10;

const pack = <Schema extends DescMessage>(schema: Schema, message: MessageShape<Schema>) =>
  base64Encode(toBinary(schema, message));
const unpack = <Schema extends DescMessage>(schema: Schema, text: string) => fromBinary(schema, base64Decode(text));

interface Packed {
  id: string;
  seat: number;
  room: string;
  result: string;
  intro: string;
  scenes: string[];
  playbacks: string[];
}

const unpackMatch = ({ seat, room, result, intro, scenes, playbacks }: Packed) => ({
  seat,
  room: unpack(RoomSchema, room),
  result: unpack(ResultSchema, result),
  intro: unpack(DuelIntroSchema, intro),
  scenes: scenes.map((scene) => unpack(CoachSceneSchema, scene)),
  playbacks: playbacks.map((playback) => unpack(CoachPlaybackSchema, playback)),
});

export type KeptMatch = ReturnType<typeof unpackMatch>;

// A check that throws has failed.
const matches = stored<Packed[]>("matches", [], (value) => (value as Packed[]).map(unpackMatch).every(Boolean));
const goal = stored("goal", "", (value) => Boolean(unpack(CoachProgressSchema, value as string)));

/** The player's last duels, newest first. They never leave the browser. */
export const keptMatches = (): KeptMatch[] => matches.value.map(unpackMatch);

export function keepMatch({ seat, room, result, intro, scenes, playbacks }: KeptMatch): void {
  const packed = {
    id: room.id,
    seat,
    room: pack(RoomSchema, room),
    result: pack(ResultSchema, result),
    intro: pack(DuelIntroSchema, intro),
    scenes: scenes.map((scene) => pack(CoachSceneSchema, scene)),
    playbacks: playbacks.map((playback) => pack(CoachPlaybackSchema, playback)),
  };
  matches.value = [packed, ...matches.value.filter(({ id }) => id !== room.id)].slice(0, KEPT_MATCHES);
}

/** The one coach, whose goal outlives a set and a reload. */
export const coach = new Coach(goal.value ? unpack(CoachProgressSchema, goal.value) : undefined);
coach.on("goal", (next) => (goal.value = next ? pack(CoachProgressSchema, next) : ""));
