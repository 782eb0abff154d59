import { Origin, Outcome, Quit, type Result, type Room } from "@matchd/client/schema/rooms";
import { useEffect, useState } from "preact/hooks";
import { navigate } from "../app/router";
import { client } from "../app/session";
import { common, nameOf } from "../app/strings";
import { choiceFor, enter, useEnterWhenMatched } from "../lobby/entry";
import { Onward } from "../modes/Onward";
import { Payout } from "../records/Payout";
import { Action } from "../ui/Action";
import "./room.css";
import { t } from "./strings";

const REMATCHABLE = [Origin.QUEUE, Origin.INVITE, Origin.REMATCH];

/** A duel gives nothing but a rating, and practice is not recorded. */
const mayPay = ({ game, origin }: Room) => origin === Origin.QUEUE || (game === "battle" && origin !== Origin.PRACTICE);

/** The verdict, for the player in a seat or, with -1, for anyone else. */
export function verdict({ players }: Room, { outcome, seats }: Result, seat: number): string {
  if (outcome === Outcome.NO_CONTEST) return t.noContest;
  if (outcome === Outcome.NO_SHOW) return t.noShow;
  if (outcome === Outcome.DRAW) return t.draw;
  if (seat >= 0) return seats[seat]?.won ? t.victory : t.defeat;
  return t.wins(nameOf(players[seats.findIndex(({ won }) => won)]));
}

/** How a room ended, and what to do next. */
export function Ending({ info, result, watching }: { info: Room; result: Result; watching: boolean }) {
  const seat = watching ? -1 : info.players.findIndex(({ id }) => id === client().player.id);
  const played = result.outcome === Outcome.DECIDED || result.outcome === Outcome.DRAW;
  // The server puts a player who was stood up back in the queue.
  useEffect(
    () =>
      seat < 0
        ? undefined
        : client().on("queueStatus", ({ waiting, game }) => waiting && navigate(`/queue/${game}`, { replace: true })),
    [seat],
  );

  return (
    <section class="ending panel stack centre">
      <h2 class="figure" aria-live="polite">
        {verdict(info, result, seat)}
      </h2>
      {!played && <p>{result.outcome === Outcome.NO_SHOW ? t.noShowWhy : t.noContestWhy}</p>}
      {result.seats.map(
        ({ quit }, index) =>
          quit !== Quit.UNSPECIFIED && (
            <p key={index}>{(quit === Quit.SURRENDERED ? t.surrendered : t.forfeited)(nameOf(info.players[index]))}</p>
          ),
      )}
      {seat >= 0 && played && mayPay(info) && <Payout roomId={info.id} />}
      <div class="row centre">
        {seat >= 0 && <Onward info={info} />}
        {seat >= 0 && REMATCHABLE.includes(info.origin) && (
          <>
            {played && <Rematch roomId={info.id} />}
            <a class="button" href={`/queue/${info.game}`}>
              {t.newOpponent}
            </a>
          </>
        )}
        {seat >= 0 && [Origin.BOT, Origin.PRACTICE].includes(info.origin) && (
          <Action class="primary" run={() => enter(playAgain(info))}>
            {t.again}
          </Action>
        )}
        {info.tournamentId && (
          <a class="button primary" href={`/tournaments/${info.tournamentId}`}>
            {t.toBracket}
          </a>
        )}
        {played && info.game === "battle" && (
          <a class="button" href={`/replay/${info.id}`}>
            {t.replay}
          </a>
        )}
        {seat < 0 && (
          <a class="button" href="/watch">
            {t.moreMatches}
          </a>
        )}
        <a class="button" href="/">
          {common.home}
        </a>
      </div>
    </section>
  );
}

function playAgain({ game, origin, players }: Room) {
  const choice = choiceFor(game);
  const bot = players.find((player) => player.bot)?.bot ?? "";
  if (origin === Origin.BOT) return client().lobby.playBot({ game, choice, bot });
  // A drill's dummy is the bot of the same name.
  return client().lobby.startPractice(bot.startsWith("whiffed-") ? { choice, drill: bot } : { choice, bot });
}

function Rematch({ roomId }: { roomId: string }) {
  const [asked, setAsked] = useState(false);
  const [offered, setOffered] = useState(false);
  useEffect(() => client().on("rematchOffered", (offer) => offer.roomId === roomId && setOffered(true)), [roomId]);
  useEnterWhenMatched();
  const ask = async () => {
    await enter(client().lobby.rematch({ roomId }), { replace: true });
    setAsked(true);
  };
  return (
    <Action class="primary" disabled={asked} run={ask}>
      {asked ? t.rematchAsked : offered ? t.acceptRematch : t.rematch}
    </Action>
  );
}
