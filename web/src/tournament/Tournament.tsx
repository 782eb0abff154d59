import { useState } from "preact/hooks";
import type { ScreenProps } from "../routes";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Bracket } from "./Bracket";
import { ActionLog, Desk } from "./Desk";
import { EntrantRepair } from "./EntrantRepair";
import { Entrants } from "./Entrants";
import { Entry } from "./Entry";
import { closed, type EventProps } from "./event";
import { Facts } from "./Facts";
import { MatchRepair } from "./MatchRepair";
import { tokenFor } from "./organise";
import { Share } from "./Share";
import { useTournament } from "./useTournament";

export default function Tournament({ params: { id = "" } }: ScreenProps) {
  return <Loaded from={useTournament(id, tokenFor(id))}>{(event) => <Shown event={event} />}</Loaded>;
}

function Shown({ event }: EventProps) {
  const [picked, pick] = useState<{ match?: number; entrant?: number }>({});
  const organising = event.desk !== undefined && !closed(event);
  const match = event.bracket?.matches.find(({ number }) => number === picked.match);
  const entrant = event.entrants.find(({ id }) => id === picked.entrant);
  return (
    <Page title={event.settings?.name ?? ""}>
      <Facts event={event} />
      <Entry event={event} />
      {organising && <Desk event={event} />}
      <Bracket event={event} onRepair={organising ? (match) => pick({ match }) : undefined} />
      <Entrants event={event} onManage={organising ? (entrant) => pick({ entrant }) : undefined} />
      <Share event={event} />
      {event.desk && <ActionLog event={event} />}
      {organising && match && <MatchRepair event={event} match={match} onClose={() => pick({})} />}
      {organising && entrant && <EntrantRepair event={event} entrant={entrant} onClose={() => pick({})} />}
    </Page>
  );
}
