import { wordFor } from "../app/language";
import { client } from "../app/session";
import { Portrait } from "../duel/Portrait";
import { t as duel } from "../duel/strings";
import { Choice } from "../ui/Choice";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { fighter } from "./entry";
import { t } from "./strings";

export function FighterChoice() {
  const names = useLoad(async () => {
    const { games } = await client().lobby.listGames({});
    const choices = games.find(({ name }) => name === "duel")?.choices ?? [];
    if (!choices.includes(fighter.value)) fighter.value = "";
    return choices;
  }, []);
  return (
    <Loaded from={names}>
      {(choices) => (
        <Choice
          legend={t.fighter}
          value={fighter.value || (choices[0] ?? "")}
          onChange={(name) => (fighter.value = name)}
          options={choices.map((name) => ({
            value: name,
            label: wordFor(duel.fighters, name),
            hint: wordFor(t.fighterHints, name),
            art: <Portrait name={name} />,
          }))}
        />
      )}
    </Loaded>
  );
}
