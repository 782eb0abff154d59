import { client } from "../app/session";
import { Action } from "../ui/Action";
import { choiceFor, enter } from "./entry";
import { t } from "./strings";

export function WaysIn({ game }: { game: string }) {
  return (
    <div class="row">
      <a class="button primary" href={`/queue/${game}`}>
        {t.findMatch}
      </a>
      <a class="button" href={`/host/${game}`}>
        {t.invite}
      </a>
      <Action run={() => enter(client().lobby.playBot({ game, choice: choiceFor(game) }))}>{t.playBot}</Action>
    </div>
  );
}
