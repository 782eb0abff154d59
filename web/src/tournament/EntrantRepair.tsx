import type { TournamentEntrant } from "@matchd/client/schema/tournament";
import { useState } from "preact/hooks";
import { Action } from "../ui/Action";
import { CopyLink } from "../ui/CopyLink";
import { toastError } from "../ui/Toast";
import { desk } from "./deskStrings";
import { Dialog } from "./Dialog";
import { Drastic } from "./Drastic";
import { type EventProps, registering } from "./event";
import { Form, Select } from "./Form";
import { type Deed, organise } from "./organise";
import { t } from "./strings";

type Props = EventProps & { entrant: TournamentEntrant; onClose: () => void };

export function EntrantRepair({ event, entrant, onClose }: Props) {
  const [name, setName] = useState("");
  const { id: entrantId, bot } = entrant;
  const before = registering(event);
  const link = event.desk?.joinLinks.find((join) => join.entrantId === entrantId)?.link;
  const act = (deed: Deed) => () => organise(event.id, deed);
  const finish = (deed: Deed) => () => act(deed)().then(onClose);
  return (
    <Dialog title={entrant.name} onClose={onClose}>
      {link && (
        <>
          <p class="muted">{desk.joinLinkHow}</p>
          <CopyLink label={desk.joinLink} href={link} />
        </>
      )}
      {before && !bot && (
        <Select
          label={desk.seed}
          value={entrant.seed}
          options={Array.from({ length: event.settings?.size ?? 0 }, (_, index) => [index + 1, `${index + 1}`])}
          onChange={(seed) => void organise(event.id, { case: "reseed", value: { entrantId, seed } }).catch(toastError)}
        />
      )}
      <div class="row">
        {before && event.settings?.checkIn && !entrant.checkedIn && (
          <Action run={act({ case: "checkIn", value: entrantId })}>{t.checkIn}</Action>
        )}
        {!bot && <Action run={act({ case: "reissueLink", value: entrantId })}>{desk.reissue}</Action>}
        {!(before && bot) && <Drastic run={finish({ case: "remove", value: entrantId })}>{desk.remove}</Drastic>}
        {!before && <Drastic run={finish({ case: "disqualify", value: entrantId })}>{desk.disqualify}</Drastic>}
      </div>
      {before && bot && <p class="muted">{desk.botSeat}</p>}
      {!before && (
        <>
          <p class="muted fine">{desk.leavingHow}</p>
          <div class="ruled">
            <Form submit={desk.substitute} run={finish({ case: "substitute", value: { entrantId, name } })}>
              <label class="labelled">
                {desk.substituteName}
                <input required value={name} onInput={({ currentTarget }) => setName(currentTarget.value)} />
              </label>
            </Form>
          </div>
        </>
      )}
    </Dialog>
  );
}
