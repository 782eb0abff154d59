import { worded } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { Creature } from "../battle/Creature";
import { deckName } from "../collection/deckName";
import { Choice } from "../ui/Choice";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { deck } from "./entry";
import { t } from "./strings";
import { WaysIn } from "./WaysIn";

export default function BattleLobby() {
  const profile = useLoad(async () => (await client().profile.getProfile({})).profile, []);
  return (
    <Page title={common.games.battle} lead={t.battleLead}>
      <Loaded from={profile}>
        {({ decks, creatures, defaultDeck }) => (
          <Choice
            legend={t.deck}
            value={deck.value || defaultDeck}
            onChange={(name) => (deck.value = name)}
            options={decks.map((each) => {
              const creature = creatures.find(({ id }) => id === each.creatureId);
              return {
                value: each.name,
                label: deckName(each, creatures),
                art: creature && <Creature identity={creature.name} />,
                hint:
                  creature &&
                  `${each.name === creature.name ? "" : `${worded(creature.name)} · `}HP\u00a0${creature.hp} ATK\u00a0${creature.atk} MS\u00a0${creature.ms}`,
              };
            })}
          />
        )}
      </Loaded>
      <WaysIn game="battle" />
      <p>
        <a href="/decks">{t.editDecks}</a>
      </p>
    </Page>
  );
}
