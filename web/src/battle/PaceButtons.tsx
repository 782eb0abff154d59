import { Pace } from "@matchd/client/schema/socket";
import { t } from "./strings";

export function PaceButtons({ pace, onPace }: { pace: Pace; onPace: (pace: Pace) => void }) {
  const paces = [
    [Pace.PAUSED, t.pause],
    [Pace.NORMAL, "1x"],
    [Pace.DOUBLE, "2x"],
    [Pace.QUADRUPLE, "4x"],
    [Pace.SKIP, t.skip],
  ] as const;
  return (
    <div class="row" role="group" aria-label={t.pace}>
      {paces.map(([value, label]) => (
        <button key={value} class="small" aria-pressed={value === pace} onClick={() => onPace(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
