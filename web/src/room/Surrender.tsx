import type { Room } from "@matchd/client";
import { Irreversible } from "../ui/Irreversible";
import { t } from "./strings";

export function Surrender({ room }: { room: Room }) {
  return <Irreversible class="small" label={t.surrender} loss={t.surrenderLoss} run={() => room.surrender()} />;
}
