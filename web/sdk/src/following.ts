import { Emitter } from "./emitter.js";
import { Refusal } from "./errors.js";
import type { Tournament } from "./gen/matchd/v1/tournament_pb.js";
import type { Link } from "./link.js";

export interface FollowingEvents {
  /** The whole event: at first, after each change that this viewer may see, and after a redial. */
  change: Tournament;
  /** The server turned it down. Nothing more comes. */
  refusal: Refusal;
}

/** One tournament, kept current across redials. Make one with Client.follow. */
export class Following extends Emitter<FollowingEvents> {
  readonly #link: Link;
  #stops: (() => void)[];

  constructor(link: Link, tournamentId: string, organiserToken: string) {
    super();
    this.#link = link;
    const requestId = link.newRequestId();
    const ask = () => link.send({ case: "followTournament", value: { tournamentId, organiserToken } }, requestId);
    this.#stops = [
      link.on("up", ask),
      link.on("message", ({ case: kind, value }) => {
        if (kind === "tournament" && value.id === tournamentId) this.emit("change", value);
        if (kind !== "error" || value.requestId !== requestId) return;
        this.stop();
        this.emit("refusal", new Refusal(value.code, value.message));
      }),
    ];
    ask();
  }

  /** A second call does nothing, so it cannot stop the tournament that is followed next. */
  stop(): void {
    if (this.#stops.length === 0) return;
    for (const stop of this.#stops.splice(0)) stop();
    this.#link.send({ case: "followTournament", value: {} }, this.#link.newRequestId());
  }
}
