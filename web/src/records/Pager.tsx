import { t } from "./strings";

/** The trail is the token of each page after the first, up to the one shown. */
export function Pager({ trail, next, onTurn }: { trail: string[]; next: string; onTurn: (trail: string[]) => void }) {
  if (trail.length === 0 && !next) return null;
  return (
    <div class="row centre">
      <button disabled={trail.length === 0} onClick={() => onTurn(trail.slice(0, -1))}>
        {t.previous}
      </button>
      <button disabled={!next || next === trail.at(-1)} onClick={() => onTurn([...trail, next])}>
        {t.next}
      </button>
    </div>
  );
}
