import { client } from "../app/session";
import type { ScreenProps } from "../routes";
import { Page } from "../ui/Page";
import { Failure, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { enter, useEnterWhenMatched } from "./entry";
import { t } from "./strings";

export default function Invite({ params: { code } }: ScreenProps) {
  useEnterWhenMatched();
  const accepted = useLoad(() => enter(client().lobby.acceptInvite({ code }), { replace: true }), [code]);
  return (
    <Page title={t.invited}>
      {accepted.error ? <Failure error={accepted.error} /> : <Loading words={t.waitingForOthers} />}
    </Page>
  );
}
