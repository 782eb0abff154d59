import { Cancelled } from "@matchd/client";
import type { QueueStatus } from "@matchd/client/schema/socket";
import { useEffect, useState } from "preact/hooks";
import { wordFor } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import type { ScreenProps } from "../routes";
import { Action } from "../ui/Action";
import { Page } from "../ui/Page";
import { Empty, Failure } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { choiceFor, useEnterWhenMatched } from "./entry";
import { t } from "./strings";

export default function Queue({ params: { game = "" } }: ScreenProps) {
  const [status, setStatus] = useState<QueueStatus>();
  useEffect(() => client().on("queueStatus", setStatus), []);
  useEnterWhenMatched();
  const ticket = useLoad((signal) => client().queue(game, choiceFor(game), signal), [game]);
  const seconds = Math.floor((status?.waitedMs ?? 0) / 1000);

  return (
    <Page title={wordFor(common.games, game)}>
      {ticket.error instanceof Cancelled ? (
        <Empty>{t.ticketMoved}</Empty>
      ) : ticket.error ? (
        <Failure error={ticket.error} retry={ticket.reload} />
      ) : (
        <Empty>
          <div class="spinner" />
          <h2>{t.searching}</h2>
          <p class="figure" role="timer">
            {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
          </p>
          <p class="muted" role="status">
            {status?.stalled ? t.stalled : status?.offerBot ? t.botOffer : t.others(status?.others ?? 0)}
          </p>
          <div class="row centre">
            {status?.offerBot && (
              <Action class="primary" run={() => client().lobby.playBot({ game, choice: choiceFor(game) })}>
                {t.playBot}
              </Action>
            )}
            <a class="button" href={`/${game}`}>
              {common.cancel}
            </a>
          </div>
        </Empty>
      )}
    </Page>
  );
}
