import { type BracketMatch, MatchState } from "@matchd/client/schema/bracket";
import { type Tournament, type TournamentEntrant, TournamentState } from "@matchd/client/schema/tournament";
import { wordFor, worded } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { t } from "./strings";

export interface EventProps {
  event: Tournament;
}

export const pathOf = (id: string): string => `/tournaments/${encodeURIComponent(id)}`;

export const registering = ({ state }: Tournament): boolean => state === TournamentState.REGISTRATION;

export const closed = ({ state }: Tournament): boolean =>
  state === TournamentState.CONFIRMED || state === TournamentState.CANCELLED;

export const seeded = ({ entrants }: Tournament, seed = 0): TournamentEntrant | undefined =>
  entrants.find((entrant) => entrant.seed === seed);

export const entrantName = (entrant?: TournamentEntrant): string =>
  entrant?.bot ? worded(entrant.name) : (entrant?.name ?? "");

export const ownEntry = ({ entrants }: Tournament): TournamentEntrant | undefined =>
  entrants.find(({ playerId }) => playerId === client().player.id);

/** The match that a seed has yet to finish. */
export const nextMatchOf = ({ bracket }: Tournament, seed: number): BracketMatch | undefined =>
  bracket?.matches.find(({ state, sides }) => state !== MatchState.DECIDED && sides.some((side) => side.seed === seed));

/** From the first round to the final. */
export const roundNames = (size = 8): string[] => t.rounds.slice(-Math.log2(size));

/** A place is named by the best of its band: 3 is 3–4. */
export const placeName = (place: number): string => (place < 3 ? `${place}` : `${place}–${2 * (place - 1)}`);

export const stateName = ({ state, bracket }: Tournament): string =>
  state === TournamentState.RUNNING && bracket?.paused ? t.paused : (t.states[state] ?? "");

export const summary = ({ settings, entrants }: Tournament): string =>
  `${wordFor(common.games, settings?.game ?? "")} · ${t.seats(entrants.length, settings?.size ?? 0)}`;
