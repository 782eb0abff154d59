import { type Expedition, type ExpeditionStage, ExpeditionState } from "@matchd/client/schema/expedition";
import { worded } from "../app/language";
import { Creature } from "../battle/Creature";
import { t } from "./strings";

/** Each stage under its mini-boss, with a pip for each of its battles. */
export function StageMap({ stages, run }: { stages: ExpeditionStage[]; run?: Expedition }) {
  return (
    <ol class="stage-map" aria-label={t.stages}>
      {stages.map(({ name, enemyNames }, index) => {
        const cleared = index < (run?.stagesCleared ?? 0);
        const reached = !cleared && run?.battle?.stage === index + 1;
        const won = cleared ? enemyNames.length : reached ? (run.battle?.numberInStage ?? 1) - 1 : 0;
        return (
          <li
            key={index}
            class={cleared ? "cleared" : reached ? "reached" : "ahead"}
            aria-current={reached && run.state === ExpeditionState.RUNNING ? "step" : undefined}
          >
            <Creature identity={enemyNames.at(-1) ?? name} />
            <span role="img" aria-label={t.pips(won, enemyNames.length)}>
              {"●".repeat(won) + "○".repeat(enemyNames.length - won)}
            </span>
            {worded(name)}
          </li>
        );
      })}
    </ol>
  );
}
