import { create } from "@matchd/client";
import { Seeding, TournamentSettingsSchema } from "@matchd/client/schema/tournament";
import { useState } from "preact/hooks";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { common } from "../app/strings";
import { Choice } from "../ui/Choice";
import { Page } from "../ui/Page";
import { desk } from "./deskStrings";
import { pathOf } from "./event";
import { Form } from "./Form";
import { bytesOf, type List, ListField } from "./ListField";
import { keepToken } from "./organise";
import { NameField, Rules, Switches } from "./Rules";
import { t } from "./strings";
import "./tournament.css";

const FIRST = { game: "duel", size: 8, seeding: Seeding.ORDER, deadlineSeconds: 300, listed: true };

export default function Create() {
  const [settings, setSettings] = useState(create(TournamentSettingsSchema, FIRST));
  const [list, setList] = useState<List>("");
  const send = async () => {
    const entrantList = await bytesOf(typeof list === "string" && !list.trim() ? "" : list);
    const { tournament, organiserToken } = await client().tournaments.createTournament({ settings, entrantList });
    const id = tournament?.id ?? "";
    keepToken(id, organiserToken, client().player.id);
    navigate(pathOf(id), { replace: true });
  };
  return (
    <Page title={t.create} lead={desk.createLead}>
      <Form submit={desk.createIt} run={send}>
        <NameField value={settings} onChange={setSettings} />
        <div class="grid">
          <Choice
            legend={desk.game}
            value={settings.game}
            options={Object.entries(common.games).map(([value, label]) => ({ value, label }))}
            onChange={(game) => setSettings({ ...settings, game, ownDecks: false })}
          />
          <Choice
            legend={desk.size}
            value={settings.size}
            options={[8, 16].map((value) => ({ value, label: desk.players(value) }))}
            onChange={(size) => setSettings({ ...settings, size, bestOf: settings.bestOf.slice(0, Math.log2(size)) })}
          />
        </div>
        <ListField value={list} onChange={setList} />
        <Switches value={settings} onChange={setSettings} />
        <details class="panel">
          <summary>{desk.moreRules}</summary>
          <Rules value={settings} onChange={setSettings} />
        </details>
      </Form>
    </Page>
  );
}
