import type { TournamentEntrant } from "@matchd/client/schema/tournament";
import { useState } from "preact/hooks";
import { Action } from "../ui/Action";
import { CopyLink } from "../ui/CopyLink";
import { Dialog } from "../ui/Dialog";
import { Irreversible } from "../ui/Irreversible";
import { toastError } from "../ui/Toast";
import { desk } from "./deskStrings";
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
        {!(before && bot) && (
          <Irreversible
            label={desk.remove}
            loss={(before ? desk.removeLoss : desk.walkoverLoss)(entrant.name)}
            run={finish({ case: "remove", value: entrantId })}
          />
        )}
        {!before && (
          <Irreversible
            label={desk.disqualify}
            loss={desk.disqualifyLoss(entrant.name)}
            run={finish({ case: "disqualify", value: entrantId })}
          />
        )}
      </div>
      {before && bot && <p class="muted">{desk.botSeat}</p>}
      {!before && (
        <div class="ruled">
          <Form submit={desk.substitute} run={finish({ case: "substitute", value: { entrantId, name } })}>
            <label class="labelled">
              {desk.substituteName}
              <input required value={name} onInput={({ currentTarget }) => setName(currentTarget.value)} />
            </label>
          </Form>
        </div>
      )}
    </Dialog>
  );
}
