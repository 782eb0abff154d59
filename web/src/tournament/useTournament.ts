import type { Tournament } from "@matchd/client/schema/tournament";
import { useEffect, useState } from "preact/hooks";
import { client } from "../app/session";
import type { Load } from "../ui/useLoad";

/** An event, kept current. With no id, it stays loading. */
export function useTournament(id: string, organiserToken = ""): Load<Tournament> {
  const [state, setState] = useState<{ value?: Tournament; error?: unknown }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    setState({});
    if (!id) return undefined;
    const following = client().follow(id, organiserToken);
    following.on("change", (value) => setState({ value }));
    following.on("refusal", (error) => setState({ error }));
    return () => following.stop();
  }, [id, organiserToken, attempt]);
  return { ...state, reload: () => setAttempt(attempt + 1) };
}
