import type { ExportFormat } from "@matchd/client/schema/tournament";
import { Action } from "../ui/Action";
import type { EventProps } from "./event";
import { callsFor } from "./organise";

/** Long enough for any browser to have begun saving. */
const KEPT_MS = 60_000;

export function Download({ event, format, children }: EventProps & { format: ExportFormat; children: string }) {
  const save = async () => {
    const file = await callsFor(event.id).exportTournament({ tournamentId: event.id, format });
    const href = URL.createObjectURL(new Blob([new Uint8Array(file.content)], { type: file.contentType }));
    Object.assign(document.createElement("a"), { href, download: file.fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  };
  return <Action run={save}>{children}</Action>;
}
