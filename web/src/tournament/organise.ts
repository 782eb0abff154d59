import type { MessageInitShape } from "@bufbuild/protobuf";
import { calls } from "@matchd/client";
import { type OrganiseRequestSchema, TournamentService } from "@matchd/client/schema/tournament";
import { client } from "../app/session";
import { isText, stored } from "../app/storage";

/** More events than one browser has open at once. */
const KEPT_TOKENS = 50;

const tokens = stored<[id: string, token: string, creatorId: string][]>(
  "organiserTokens",
  [],
  (value) => Array.isArray(value) && value.every((kept) => Array.isArray(kept) && kept.every(isText)),
);

export const tokenFor = (id: string): string => tokens.value.find(([known]) => known === id)?.[1] ?? "";

export function keepToken(id: string, token: string, creatorId = ""): void {
  tokens.value = tokens.value
    .filter(([known]) => known !== id)
    .slice(1 - KEPT_TOKENS)
    .concat([[id, token, creatorId]]);
}

/** An event's calls. Its creator makes them as themselves, so that the log names them. */
export function callsFor(id: string) {
  const [, token, creatorId] = tokens.value.find(([known]) => known === id) ?? [];
  return token && creatorId !== client().player.id
    ? calls(TournamentService, location.origin, token)
    : client().tournaments;
}

export type Deed = MessageInitShape<typeof OrganiseRequestSchema>["action"];

/** The screen shows the outcome when it comes on the socket, which keeps changes in order. */
export const organise = (tournamentId: string, action: Deed) =>
  callsFor(tournamentId).organise({ tournamentId, action });
