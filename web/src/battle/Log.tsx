import { type BattleEvent, BattleEventKind as Kind, type BattleIntro } from "@matchd/client/schema/battle";
import { wordFor } from "../app/language";
import { creatureOf, sourceOf } from "./feed";
import { t } from "./strings";

const LINES = 20;
/** So that colour is not the only sign of a line's kind. */
const SIGNS = { attack: "✕", heal: "+", buff: "▲", debuff: "▼", plain: "•" };

function lineOf(event: BattleEvent, intro: BattleIntro): [keyof typeof SIGNS, string] | undefined {
  const [who, target, { amount }] = [creatureOf(intro, event.side), creatureOf(intro, event.target), event];
  const skill = sourceOf(event, intro);
  const status = wordFor(t.statuses, event.status);
  switch (event.kind) {
    case Kind.ATTACK:
    case Kind.HIT:
    case Kind.FIXED_HIT:
      if (event.dodged || event.blocked) return ["attack", t.lines.missed(who)];
      return [
        "attack",
        event.kind === Kind.ATTACK ? t.lines.attack(who, amount) : t.lines.hit(who, skill || status, amount),
      ];
    case Kind.SKILL:
    case Kind.WEAPON:
    case Kind.PASSIVE:
      return ["plain", t.lines.skill(who, skill)];
    case Kind.DAMAGE:
      return ["attack", t.lines.damage(target, status, amount)];
    case Kind.COST:
      return ["attack", t.lines.cost(target, amount)];
    case Kind.HEAL:
      return amount > 0 || event.blocked ? ["heal", t.lines.heal(target, amount)] : undefined;
    case Kind.REVIVE:
      return ["heal", t.lines.revive(target)];
    case Kind.STATUS:
      return [event.debuff ? "debuff" : "buff", t.lines.status(target, status)];
    case Kind.STATS:
      return ["buff", t.lines.stats(target)];
    case Kind.STUNNED:
      return ["debuff", t.lines.stunned(who)];
    case Kind.EXTRA_TURN:
      return ["buff", t.lines.extraTurn(who)];
    case Kind.RAGE:
      return ["buff", t.lines.rage(who)];
    case Kind.CONCEDE:
      return ["plain", t.lines.concede(who)];
    default:
      return undefined;
  }
}

export const remarkOn = ({ dodged, blocked, crit }: BattleEvent): string =>
  dodged ? t.dodged : blocked ? t.blocked : crit ? t.critical : "";

/** The last actions, newest first. */
export function Log({ intro, events }: { intro: BattleIntro; events: BattleEvent[] }) {
  const lines = events.flatMap((event, index) => {
    const line = lineOf(event, intro);
    return line ? [{ event, index, tone: line[0], words: line[1] }] : [];
  });
  return (
    <section class="log panel" aria-label={t.log}>
      {lines.length === 0 && <p class="muted">{t.emptyLog}</p>}
      <ol>
        {lines
          .slice(-LINES)
          .reverse()
          .map(({ event, index, tone, words }) => (
            <li key={index} class={tone}>
              <span class="muted">{event.turn}</span> <span aria-hidden="true">{SIGNS[tone]}</span>{" "}
              <span>
                {words} <b>{remarkOn(event)}</b>
              </span>
            </li>
          ))}
      </ol>
    </section>
  );
}
