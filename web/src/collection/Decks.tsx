import type { Deck, Profile } from "@matchd/client/schema/profile";
import { useState } from "preact/hooks";
import { client } from "../app/session";
import { Action } from "../ui/Action";
import { CreatureCard } from "./CreatureCard";
import { DeckEditor } from "./DeckEditor";
import { deckName } from "./deckName";
import { type Change, Hub } from "./Hub";
import { t, tabs } from "./strings";

export default function Decks() {
  return (
    <Hub title={t.decks} lead={t.decksLead} tabs={tabs()}>
      {(profile, change) => <DeckList profile={profile} change={change} />}
    </Hub>
  );
}

function DeckList({ profile, change }: { profile: Profile; change: Change }) {
  const [editing, setEditing] = useState<{ deck?: Deck }>();
  const { decks, creatures, defaultDeck, defenceDeck, maxDecks } = profile;
  if (editing)
    return <DeckEditor deck={editing.deck} profile={profile} change={change} onDone={() => setEditing(undefined)} />;
  return (
    <>
      <h2>{t.deckCount(decks.length, maxDecks)}</h2>
      <div class="cards">
        {decks.map((deck) => (
          <CreatureCard
            key={deck.name}
            title={deckName(deck, creatures)}
            creature={creatures.find(({ id }) => id === deck.creatureId)}
            tags={[deck.name === defaultDeck && t.isDefault, deck.name === defenceDeck && t.isDefence]}
          >
            <p class="muted fine">
              {t.strategy}: {t.strategies[deck.strategy]}
            </p>
            <div class="row">
              <button class="small" onClick={() => setEditing({ deck })}>
                {t.edit}
              </button>
              {deck.name !== defaultDeck && (
                <Action class="small" run={() => change(client().profile.saveDeck({ deck, makeDefault: true }))}>
                  {t.makeDefault}
                </Action>
              )}
              {deck.name !== defenceDeck && (
                <Action class="small" run={() => change(client().profile.saveDeck({ deck, makeDefence: true }))}>
                  {t.makeDefence}
                </Action>
              )}
            </div>
          </CreatureCard>
        ))}
        {decks.length < maxDecks && (
          <button class="vacancy" onClick={() => setEditing({})}>
            <span aria-hidden="true">+</span> {t.newDeck}
          </button>
        )}
      </div>
    </>
  );
}
