import { useState } from "preact/hooks";
import { wordFor } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { Guide } from "../duel/Guide";
import { Action } from "../ui/Action";
import { Choice } from "../ui/Choice";
import { Page } from "../ui/Page";
import { enter, fighter } from "./entry";
import { FighterChoice } from "./FighterChoice";
import { t } from "./strings";

export default function Practice() {
  const [opponent, setOpponent] = useState("gentle");
  const against = opponent in t.drills ? { drill: opponent } : { bot: opponent };
  return (
    <Page title={t.practice} lead={t.practiceLead}>
      <FighterChoice />
      <Choice
        legend={t.opponent}
        value={opponent}
        onChange={setOpponent}
        options={Object.entries(t.hints).map(([value, hint]) => ({
          value,
          hint,
          label: wordFor({ ...common.bots, ...t.drills }, value),
        }))}
      />
      <div class="row">
        <Action class="primary" run={() => enter(client().lobby.startPractice({ choice: fighter.value, ...against }))}>
          {t.start}
        </Action>
      </div>
      <Guide />
    </Page>
  );
}
