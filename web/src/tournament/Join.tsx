import { codeOf, ErrorCode } from "@matchd/client";
import { useState } from "preact/hooks";
import { navigate } from "../app/router";
import { client } from "../app/session";
import type { ScreenProps } from "../routes";
import { Action } from "../ui/Action";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { pathOf, summary } from "./event";
import { t } from "./strings";
import "./tournament.css";
import { Trophy } from "./Trophy";

/** A join link works once, so it takes a press: a preview, or an organiser who checks it, must not spend it. */
export default function Join({ params: { id: tournamentId = "", code } }: ScreenProps) {
  const found = useLoad(async () => (await client().tournaments.getTournament({ tournamentId })).tournament, []);
  const [spent, setSpent] = useState(false);
  const claim = async () => {
    try {
      await client().tournaments.claimEntry({ tournamentId, code });
      navigate(pathOf(tournamentId), { replace: true });
    } catch (error) {
      if (codeOf(error) !== ErrorCode.NOT_FOUND) throw error;
      setSpent(true);
    }
  };
  return (
    <Page title={t.invited}>
      <Loaded from={found}>
        {(event) => (
          <Empty>
            <Trophy />
            <h2>
              <bdi>{event.settings?.name}</bdi>
            </h2>
            <p class="muted">{summary(event)}</p>
            <p aria-live="polite">{spent ? t.spent : t.joinHow}</p>
            <div class="row centre">
              <Action class="primary" disabled={spent} run={claim}>
                {t.takePlace}
              </Action>
              <a class="button" href={pathOf(event.id)}>
                {t.justLook}
              </a>
            </div>
          </Empty>
        )}
      </Loaded>
    </Page>
  );
}
