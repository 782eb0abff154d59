import { MatchLog } from "@matchd/client/schema/profile";
import { Hub } from "../collection/Hub";
import { MatchList } from "../records/MatchList";
import { asyncTabs, t } from "./strings";

export default function Attacks() {
  return (
    <Hub title={t.attacks} tabs={asyncTabs()}>
      {() => <MatchList log={MatchLog.ATTACKS} empty={t.noAttacks} />}
    </Hub>
  );
}
