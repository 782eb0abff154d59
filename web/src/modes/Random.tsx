import { client } from "../app/session";
import { CreatureCard } from "../collection/CreatureCard";
import { DeckPicker } from "../collection/DeckPicker";
import { Hub } from "../collection/Hub";
import { enter } from "../lobby/entry";
import { Action } from "../ui/Action";
import { Irreversible } from "../ui/Irreversible";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { difficulty, DifficultyPicker } from "./difficulty";
import { entry, fightRandom } from "./start";
import { t, tabs } from "./strings";

export default function Random() {
  const saved = useLoad(() => client().modes.listSavedEnemies({}), []);
  return (
    <Hub title={t.random} lead={t.randomLead} tabs={tabs()}>
      {(profile) => (
        <>
          <div class="row spread">
            <DifficultyPicker />
            <DeckPicker profile={profile} />
          </div>
          <section class="panel stack centre">
            <p class="figure">{profile.record?.randomRun ?? 0}</p>
            <p>{t.run(profile.record?.bestRandomRun ?? 0)}</p>
            <Action class="primary" run={fightRandom}>
              {t.nextEnemy}
            </Action>
            <p class="muted fine">{t.strengths[difficulty.value]}</p>
          </section>
          <h2>{t.saved}</h2>
          <Loaded from={saved}>
            {({ enemies }) =>
              enemies.length === 0 ? (
                <p class="vacancy">{t.noneSaved}</p>
              ) : (
                <div class="cards">
                  {enemies.map(({ id: enemyId, enemy, difficulty: met }) => (
                    <CreatureCard key={enemyId} creature={enemy} tags={[t.difficulties[met] ?? ""]}>
                      <div class="row spread">
                        <Action run={() => enter(client().modes.startSavedEnemy({ enemyId, entry: entry() }))}>
                          {t.fightAgain}
                        </Action>
                        <Irreversible
                          class="small"
                          label={t.forget}
                          loss={t.forgetLoss}
                          run={() => client().modes.forgetEnemy({ enemyId }).then(saved.reload)}
                        />
                      </div>
                    </CreatureCard>
                  ))}
                </div>
              )
            }
          </Loaded>
        </>
      )}
    </Hub>
  );
}
