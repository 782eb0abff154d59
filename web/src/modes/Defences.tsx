import { MatchLog } from "@matchd/client/schema/profile";
import { useEffect } from "preact/hooks";
import { unseenDefences } from "../app/AttackBanner";
import { client } from "../app/session";
import { Hub } from "../collection/Hub";
import { MatchList } from "../records/MatchList";
import { toastError } from "../ui/Toast";
import { asyncTabs, t } from "./strings";

export default function Defences() {
  const unseen = unseenDefences.value;
  useEffect(() => {
    if (unseen === 0) return;
    client()
      .profile.markDefencesSeen({})
      .then(() => (unseenDefences.value = 0), toastError);
  }, [unseen]);
  return (
    <Hub title={t.defences} tabs={asyncTabs()}>
      {() => <MatchList log={MatchLog.DEFENCES} empty={t.noDefences} />}
    </Hub>
  );
}
