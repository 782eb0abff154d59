import { useMemo } from "preact/hooks";
import { formatTime } from "../app/language";
import { common, nameOf } from "../app/strings";
import { verdict } from "../room/Ending";
import type { ScreenProps } from "../routes";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import { keptMatches } from "./kept";
import { Scenes } from "./Scenes";
import { t } from "./strings";

export default function Match({ params: { id } }: ScreenProps) {
  const match = useMemo(() => keptMatches().find(({ room }) => room.id === id), [id]);
  const back = <a href="/matches">{t.matches}</a>;
  if (!match)
    return (
      <Page title={t.matches}>
        <Empty>
          {t.gone} {back}
        </Empty>
      </Page>
    );
  const { room, result, seat } = match;
  return (
    <Page
      title={`${verdict(room, result, seat)} · ${common.versus} ${nameOf(room.players[1 - seat])}`}
      lead={formatTime(result.endedAtMs)}
    >
      <div class="panel">
        <Scenes {...match} />
      </div>
      <p>{back}</p>
    </Page>
  );
}
