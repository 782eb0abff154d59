import { DuelOutcome, type DuelStrike, DuelWindow } from "@matchd/client/schema/duel";
import { useEffect, useState } from "preact/hooks";
import { t } from "./strings";

const SHOWN_MS = 1400;

/** Names a counter or a punish, and tells the player who moves first after their guard. */
export function Callout({ strike, seat }: { strike?: DuelStrike; seat?: number }) {
  const [faded, setFaded] = useState<DuelStrike>();
  useEffect(() => {
    const timer = setTimeout(() => setFaded(strike), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [strike]);
  if (!strike || strike === faded) return null;

  const guarded = strike.outcome === DuelOutcome.GUARDED && seat === 1 - strike.side;
  let words = guarded ? t.windows[strike.window] : t.outcomes[strike.outcome];
  if (guarded && strike.lead === 0) words = t.together;
  else if (guarded && strike.lead && strike.window !== DuelWindow.OPPONENT_FIRST)
    words += ` (${t.frames(strike.lead)})`;
  return words ? <p class={`callout side-${guarded ? seat : strike.side}`}>{words}</p> : null;
}
