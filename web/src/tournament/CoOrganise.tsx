import { calls } from "@matchd/client";
import { TournamentService } from "@matchd/client/schema/tournament";
import { navigate } from "../app/router";
import type { ScreenProps } from "../routes";
import { Failure, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { pathOf } from "./event";
import { keepToken, tokenFor } from "./organise";

/** Keeps a co-organiser's token once the server has taken it, and gets it out of the address bar. */
export default function CoOrganise({ params: { id: tournamentId = "", token = "" } }: ScreenProps) {
  const { error, reload } = useLoad(async (signal) => {
    const asHolder = calls(TournamentService, location.origin, token);
    const { tournament } = await asHolder.getTournament({ tournamentId }, { signal });
    if (tournament?.desk && tokenFor(tournament.id) !== token) keepToken(tournament.id, token);
    navigate(pathOf(tournament?.id ?? ""), { replace: true });
  }, []);
  return error ? <Failure error={error} retry={reload} /> : <Loading />;
}
