import { codeOf, ErrorCode } from "@matchd/client";
import type { BpSum, Settlement } from "@matchd/client/schema/profile";
import { worded } from "../app/language";
import { client } from "../app/session";
import { common } from "../app/strings";
import { useNotice } from "../app/useNotice";
import { t as purse } from "../collection/strings";
import { FirstClear } from "../modes/FirstClear";
import { useLoad } from "../ui/useLoad";
import "./records.css";
import { signed, t } from "./strings";

/** What a match gave the player. It is settled a moment after it ends, and a notice says when. */
export function Payout({ roomId }: { roomId: string }) {
  const { value, error, reload } = useLoad(() => client().profile.getSettlement({ roomId }), [roomId]);
  useNotice("settled", reload);
  if (value?.settlement) return <Gains settlement={value.settlement} />;
  return (
    <p class="muted fine" role="status">
      {error && codeOf(error) !== ErrorCode.NOT_FOUND ? t.unsettled : t.settling}{" "}
      {Boolean(error) && (
        <button class="small quiet" onClick={reload}>
          {common.retry}
        </button>
      )}
    </p>
  );
}

function Gains({ settlement }: { settlement: Settlement }) {
  const { bp, experience, levelBefore, levelAfter, ticket, firstClear, capped, rating, streak } = settlement;
  const gains = [
    experience > 0 && `+${experience} EXP`,
    levelAfter > levelBefore && t.levelUp(worded(settlement.creatureName), levelAfter),
    ticket && `+${purse.tickets(1)}`,
    rating && `${t.rating} ${rating.after} (${signed(rating.after - rating.before)})`,
  ].filter(Boolean);
  return (
    <div class="payout stack">
      {bp && <Sum sum={bp} streak={streak} />}
      {capped && <p class="muted">{t.capped}</p>}
      <ul class="row centre">
        {gains.map((gain) => (
          <li key={gain} class="tag">
            {gain}
          </li>
        ))}
      </ul>
      <FirstClear reward={firstClear} />
    </div>
  );
}

function Sum({ sum, streak }: { sum: BpSum; streak: number }) {
  const { strength, speed, mystic, base, streakPercent, total } = sum;
  const rows = [
    [t.sum.strength, String(strength)],
    [t.sum.speed, `+${speed}`],
    mystic > 0 && [t.sum.mystic, `+${mystic}`],
    base !== strength + speed + mystic && [t.sum.held, `= ${base}`],
    streakPercent > 0 && [t.sum.streak(streak), `+${streakPercent}%`],
    [t.sum.total, purse.bp(total)],
  ].filter((row) => row !== false);
  return (
    <table aria-label={t.sum.total}>
      <tbody>
        {rows.map(([label, amount]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>{amount}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
