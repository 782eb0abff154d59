import { fromBinary, type Room } from "@matchd/client";
import {
  DuelEnding,
  DuelEventsSchema,
  type DuelIntro,
  DuelIntroSchema,
  DuelOutcome,
  type DuelStrike,
  type DuelView,
  DuelViewSchema,
} from "@matchd/client/schema/duel";
import type { RoomStatus, Snapshot } from "@matchd/client/schema/socket";
import { signal } from "@preact/signals";
import { followCoach } from "../coach/feed";

/** A spectator gets a snapshot every 3 ticks, and is shown two of those behind, so there is one to move towards. */
const BEHIND_TICKS = 6;
/** How much of a snapshot's earliness or lateness moves the spectator's clock. */
const CLOCK_PULL = 0.1;
const KEPT_VIEWS = 12;

export type DuelFeed = ReturnType<typeof followDuel>;

/** All that the duel's screen draws from. It stays empty in a room of another game. */
export function followDuel(room: Room) {
  const intro = signal<DuelIntro | undefined>(undefined);
  /** The latest contact. */
  const strike = signal<DuelStrike | undefined>(undefined);
  const ending = signal(DuelEnding.UNSPECIFIED);
  const watchKey = signal("");
  let views: { tick: number; view: DuelView }[] = [];
  let tickMs = 1;
  /** The tick at performance.now() of zero. */
  let clock = 0;

  const setPace = (status?: RoomStatus) => (tickMs = (status?.tickIntervalNs ?? 0) / 1e6 || tickMs);
  const keep = ({ tick, view }: Snapshot) => {
    views = [...views.slice(1 - KEPT_VIEWS), { tick, view: fromBinary(DuelViewSchema, view) }];
    const gap = tick - performance.now() / tickMs - clock;
    clock += Math.abs(gap) > 2 * BEHIND_TICKS ? gap : gap * CLOCK_PULL;
  };
  room.on("status", setPace);
  room.on("welcome", (welcome) => {
    if (welcome.room?.game !== "duel" || !welcome.snapshot) return;
    views = [];
    setPace(welcome.status);
    keep(welcome.snapshot);
    intro.value ??= fromBinary(DuelIntroSchema, welcome.intro);
    watchKey.value = welcome.watchKey;
  });
  room.on("snapshot", (snapshot) => {
    if (!intro.value) return;
    keep(snapshot);
    for (const { kind } of fromBinary(DuelEventsSchema, snapshot.events).events) {
      if (kind.case === "roundEnd") ending.value = kind.value.ending;
      else if (kind.value && kind.value.outcome !== DuelOutcome.WHIFF) strike.value = kind.value;
    }
  });

  const latest = () => views.at(-1)?.view;
  const interpolated = (nowMs: number): DuelView | undefined => {
    const tick = nowMs / tickMs + clock - BEHIND_TICKS;
    const next = views.findIndex((kept) => kept.tick > tick);
    const [from, to] = [views[next - 1], views[next]];
    if (!from || !to) return to?.view ?? latest();
    if (from.view.round !== to.view.round) return from.view;
    const elapsed = tick - from.tick;
    const sides = from.view.sides.map((side, index) => ({
      ...side,
      position:
        side.position + (((to.view.sides[index] ?? side).position - side.position) * elapsed) / (to.tick - from.tick),
      // So that active frames between two snapshots are seen.
      attackFrame: side.attackFrame + Math.floor(elapsed),
    }));
    return { ...from.view, sides };
  };
  return { intro, strike, ending, watchKey, latest, interpolated, coach: followCoach(room) };
}
