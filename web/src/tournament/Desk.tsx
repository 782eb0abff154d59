import { ExportFormat, type TournamentSettings, TournamentState } from "@matchd/client/schema/tournament";
import { useState } from "preact/hooks";
import { formatTime, worded } from "../app/language";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Irreversible } from "../ui/Irreversible";
import { desk } from "./deskStrings";
import { Download } from "./Download";
import { type EventProps, registering } from "./event";
import { Form } from "./Form";
import { bytesOf, type List, ListField } from "./ListField";
import { organise } from "./organise";
import { NameField, Rules, Switches } from "./Rules";

/** What an organiser does to an open event as a whole. */
export function Desk({ event }: EventProps) {
  const [list, setList] = useState<List>();
  const [settings, setSettings] = useState<TournamentSettings>();
  const act = (deed: "start" | "pause" | "resume" | "confirm" | "cancel") => () =>
    organise(event.id, { case: deed, value: true });
  const close = () => {
    setList(undefined);
    setSettings(undefined);
  };
  const add = async (added: List) =>
    organise(event.id, { case: "importEntrants", value: { list: await bytesOf(added) } }).then(close);
  const before = registering(event);
  const finished = event.state === TournamentState.FINISHED;
  const paused = event.bracket?.paused;
  return (
    <section class="desk panel stack">
      <p>
        <b>{desk.title}</b> <span class="muted">{before ? desk.before : finished ? desk.after : desk.during}</span>
      </p>
      <div class="row">
        {before && (
          <>
            <Action class="primary" disabled={event.entrants.length < 2} run={act("start")}>
              {desk.start}
            </Action>
            <button onClick={() => setList("")}>{desk.add}</button>
            <button onClick={() => setSettings(event.settings)}>{desk.rules}</button>
          </>
        )}
        {finished && <Irreversible label={desk.confirm} loss={desk.confirmLoss} run={act("confirm")} />}
        {!before && <Action run={act(paused ? "resume" : "pause")}>{paused ? desk.resume : desk.pause}</Action>}
        {!finished && event.desk?.joinLinks.length ? (
          <Download event={event} format={ExportFormat.JOIN_LINKS_CSV}>
            {desk.joinLinks}
          </Download>
        ) : null}
        <Irreversible label={desk.cancel} loss={desk.cancelLoss} run={act("cancel")} />
      </div>
      {before && event.desk?.linkWarning && <p class="muted fine">{desk.localLinks}</p>}
      {list !== undefined && (
        <Dialog title={desk.add} onClose={close}>
          <Form submit={desk.addThem} run={() => add(list)}>
            <ListField value={list} onChange={setList} />
          </Form>
        </Dialog>
      )}
      {settings && (
        <Dialog title={desk.rules} onClose={close}>
          <Form submit={desk.save} run={() => organise(event.id, { case: "configure", value: settings }).then(close)}>
            <NameField value={settings} onChange={setSettings} />
            <Switches value={settings} onChange={setSettings} />
            <Rules value={settings} onChange={setSettings} />
          </Form>
        </Dialog>
      )}
    </section>
  );
}

export function ActionLog({ event }: EventProps) {
  return (
    <details class="panel">
      <summary>{desk.log}</summary>
      <ol class="deeds">
        {event.desk?.log.toReversed().map(({ atMs, by, action }, index) => (
          <li key={index}>
            <span>{worded(action)}</span>
            <span class="muted fine">
              {formatTime(atMs)} · <bdi>{worded(by)}</bdi>
            </span>
          </li>
        ))}
      </ol>
    </details>
  );
}
