import { BattleStrategy } from "@matchd/client/schema/battle";
import type { Deck, Profile } from "@matchd/client/schema/profile";
import { useEffect, useRef, useState } from "preact/hooks";
import { worded } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { Creature } from "../battle/Creature";
import { deck as chosenDeck } from "../lobby/entry";
import { Action } from "../ui/Action";
import { Choice } from "../ui/Choice";
import { Irreversible } from "../ui/Irreversible";
import type { Change } from "./Hub";
import { t } from "./strings";

const STRATEGIES = [
  BattleStrategy.UNSPECIFIED,
  BattleStrategy.DEFENSIVE,
  BattleStrategy.OFFENSIVE,
  BattleStrategy.SPEED,
];

interface Props {
  /** Absent for a new deck. */
  deck?: Deck;
  profile: Profile;
  change: Change;
  onDone: () => void;
}

export function DeckEditor({ deck, profile: { creatures, decks }, change, onDone }: Props) {
  const [name, setName] = useState(deck?.name ?? "");
  const [creatureId, setCreatureId] = useState(deck?.creatureId ?? creatures[0]?.id ?? "");
  const [strategy, setStrategy] = useState(deck?.strategy ?? BattleStrategy.UNSPECIFIED);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  // Saving under another deck's name would replace that deck.
  const taken = decks.some(
    (other) => other.name !== deck?.name && other.name.toLowerCase() === name.trim().toLowerCase(),
  );
  const finish = async (call: Promise<{ profile?: Profile }>) => {
    await change(call);
    chosenDeck.value = ""; // It may name a deck that is gone.
    onDone();
  };

  return (
    <form class="deck-editor panel stack">
      <h2>{deck ? t.editDeck : t.newDeck}</h2>
      <label class="row">
        <b>{t.deckName}</b>
        <input ref={field} value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      {taken && <p role="alert">{t.nameTaken}</p>}
      <Choice
        legend={t.creature}
        value={creatureId}
        onChange={setCreatureId}
        options={creatures.map((creature) => ({
          value: creature.id,
          label: `${worded(creature.name)} Lv.${creature.level}`,
          hint: `HP\u00a0${creature.hp} ATK\u00a0${creature.atk} MS\u00a0${creature.ms}`,
          art: <Creature identity={creature.name} />,
        }))}
      />
      <Choice
        legend={t.strategy}
        value={strategy}
        onChange={setStrategy}
        options={STRATEGIES.map((value) => ({ value, label: t.strategies[value] ?? "", hint: t.strategyHints[value] }))}
      />
      <div class="row">
        <Action
          class="primary"
          disabled={!name.trim() || taken}
          run={() => finish(client().profile.saveDeck({ deck: { name, creatureId, strategy }, replaces: deck?.name }))}
        >
          {t.save}
        </Action>
        <button type="button" onClick={onDone}>
          {common.cancel}
        </button>
        {deck && decks.length > 1 && (
          <Irreversible
            label={t.deleteDeck}
            loss={t.deleteLoss(deck.name)}
            run={() => finish(client().profile.deleteDeck({ name: deck.name }))}
          />
        )}
      </div>
    </form>
  );
}
