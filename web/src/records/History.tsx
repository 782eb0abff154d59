import { MatchLog } from "@matchd/client/schema/profile";
import { Hub } from "../collection/Hub";
import { MatchList } from "./MatchList";
import { t, tabs } from "./strings";

export default function History() {
  return (
    <Hub title={t.history} lead={t.historyLead} tabs={tabs()}>
      {() => <MatchList log={MatchLog.UNSPECIFIED} empty={t.noHistory} />}
    </Hub>
  );
}
