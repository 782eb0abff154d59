import type { Room } from "@matchd/client";
import type { BattleCommand, BattleIntro } from "@matchd/client/schema/battle";
import { Pace } from "@matchd/client/schema/socket";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t as rooms } from "../room/strings";
import { Surrender } from "../room/Surrender";
import { toastError } from "../ui/Toast";
import { BattleStage } from "./BattleStage";
import type { BattleFeed } from "./feed";
import { PaceButtons } from "./PaceButtons";
import { t } from "./strings";

interface Props {
  room: Room;
  feed: BattleFeed;
  intro: BattleIntro;
  pace?: Pace;
  holdup: ComponentChildren;
  ending: ComponentChildren;
}

export function BattleRoom({ room, feed, intro, pace, holdup, ending }: Props) {
  const moment = feed.moment.value;
  // The server shows a command only from the next tick on, and a paused battle has none.
  const [sent, setSent] = useState<BattleCommand["kind"]>();
  useEffect(() => room.on("snapshot", () => setSent(undefined)), [room]);
  useEffect(
    () =>
      room.on("refusal", (refusal) => {
        setSent(undefined);
        toastError(refusal);
      }),
    [room],
  );
  if (!moment) return null;

  const players = room.info?.players ?? [];
  const playing = room.seat !== undefined && !ending;
  const solo = players.filter(({ bot }) => !bot).length === 1;
  const current = sent ?? moment.view.command?.kind;
  /** Choosing the same again withdraws it. */
  const choose = (chosen: BattleCommand["kind"]) => {
    const kind =
      current?.case === chosen.case && current?.value === chosen.value
        ? ({ case: "withdraw", value: true } as const)
        : chosen;
    if (room.command({ kind })) setSent(kind);
  };

  return (
    <BattleStage
      intro={intro}
      moment={moment}
      players={players}
      seat={room.seat}
      overlay={holdup}
      namedSlot={current?.case === "slot" ? current.value : undefined}
      onSkill={playing ? (value) => choose({ case: "slot", value }) : undefined}
    >
      {ending}
      {playing && (
        <div class="row spread">
          {solo && <PaceButtons pace={pace || Pace.NORMAL} onPace={(next) => room.setPace(next)} />}
          <span class="muted fine">{t.commandHint}</span>
          <span class="row">
            <button
              class="small"
              aria-pressed={current?.case === "hold"}
              onClick={() => choose({ case: "hold", value: true })}
            >
              {t.hold}
            </button>
            <Surrender room={room} />
          </span>
        </div>
      )}
      {!playing && !ending && <p class="muted fine">{rooms.watching}</p>}
    </BattleStage>
  );
}
