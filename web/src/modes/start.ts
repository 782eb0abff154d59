import { client } from "../app/session";
import { deck, enter } from "../lobby/entry";
import { difficulty } from "./difficulty";

export const entry = () => ({ deck: deck.value });

export const fightRandom = () => enter(client().modes.startRandom({ difficulty: difficulty.value, entry: entry() }));

export const attack = (defenderId: string) => enter(client().modes.attack({ defenderId, entry: entry() }));
