import { Origin, type Room } from "@matchd/client/schema/rooms";
import { useState } from "preact/hooks";
import { client } from "../app/session";
import { Action } from "../ui/Action";
import { fightRandom } from "./start";
import { t } from "./strings";

const WAYS_BACK: Partial<Record<Origin, keyof typeof t.back>> = {
  [Origin.STORY]: "story",
  [Origin.SAVED_ENEMY]: "random",
  [Origin.EVENT]: "events",
  [Origin.ASYNC]: "async",
  [Origin.EXPEDITION]: "expedition",
};

/** What follows a battle of one of the modes. */
export function Onward({ info: { id: roomId, origin } }: { info: Room }) {
  const [saved, setSaved] = useState(false);
  const save = async () => {
    await client().modes.saveEnemy({ roomId });
    setSaved(true);
  };
  if (origin === Origin.RANDOM)
    return (
      <>
        <Action class="primary" run={fightRandom}>
          {t.nextEnemy}
        </Action>
        {saved ? (
          <a class="button" href="/random">
            ✓ {t.saved}
          </a>
        ) : (
          <Action run={save}>{t.save}</Action>
        )}
      </>
    );
  const mode = WAYS_BACK[origin];
  return mode ? (
    <a class="button primary" href={`/${mode}`}>
      {t.back[mode]}
    </a>
  ) : null;
}
