import { useEffect, useState } from "preact/hooks";
import { client } from "../app/session";
import type { ScreenProps } from "../routes";
import { CopyLink } from "../ui/CopyLink";
import { Page } from "../ui/Page";
import { Empty, Loaded, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { choiceFor, useEnterWhenMatched } from "./entry";
import { t } from "./strings";

export default function Host({ params: { game = "" } }: ScreenProps) {
  useEnterWhenMatched();
  const invite = useLoad(() => client().lobby.createInvite({ game, choice: choiceFor(game) }), [game]);
  const [expired, setExpired] = useState(false);
  useEffect(() => {
    setExpired(false);
    const timer = invite.value && setTimeout(() => setExpired(true), invite.value.expiresInMs);
    return () => clearTimeout(timer);
  }, [invite.value]);

  return (
    <Page title={t.invite}>
      <Loaded from={invite}>
        {({ code, expiresInMs }) =>
          expired ? (
            <Empty>
              {t.inviteExpired} <button onClick={invite.reload}>{t.newInvite}</button>
            </Empty>
          ) : (
            <div class="panel stack">
              <p>{t.inviteLead(Math.round(expiresInMs / 60_000))}</p>
              <CopyLink label={t.inviteLink} href={`/invite/${code}`} />
              <Loading words={t.waitingForFriend} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
