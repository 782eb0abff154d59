import type { ServerMessage } from "@matchd/client/schema/socket";
import { useEffect } from "preact/hooks";
import { client } from "./session";

/** Reloads on a notice of this kind, and after a dropped link, which may have lost one. */
export function useNotice(kind: ServerMessage["kind"]["case"], reload: () => void): void {
  useEffect(() => client().on("message", (message) => message.case === kind && reload()), [kind]);
  useEffect(() => client().on("connected", (up) => up && reload()), []);
}
