import type { Creature, Deck } from "@matchd/client/schema/profile";
import { worded } from "../app/language";

/** The server names a first deck for its creature. Any other name is the player's own, and stays as they typed it. */
export const deckName = ({ name, creatureId }: Deck, creatures: Creature[]): string =>
  creatures.some((creature) => creature.id === creatureId && creature.name === name) ? worded(name) : name;
