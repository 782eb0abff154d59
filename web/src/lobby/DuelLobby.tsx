import { common } from "../app/strings";
import { Guide } from "../duel/Guide";
import { Page } from "../ui/Page";
import { FighterChoice } from "./FighterChoice";
import { t } from "./strings";
import { WaysIn } from "./WaysIn";

export default function DuelLobby() {
  return (
    <Page title={common.games.duel} lead={t.duelLead}>
      <FighterChoice />
      <WaysIn game="duel" />
      <Guide />
    </Page>
  );
}
