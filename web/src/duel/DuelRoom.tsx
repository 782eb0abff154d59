import type { Room } from "@matchd/client";
import { type DuelIntro, DuelPhase } from "@matchd/client/schema/duel";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { wordFor } from "../app/language";
import { client } from "../app/session";
import { CoachPanel } from "../coach/CoachPanel";
import { GoalCount } from "../coach/GoalCount";
import { t as rooms } from "../room/strings";
import { Surrender } from "../room/Surrender";
import { CopyLink } from "../ui/CopyLink";
import { Callout } from "./Callout";
import { Controller } from "./controller";
import type { DuelFeed } from "./feed";
import { Hud, hudKey, secondsLeft } from "./Hud";
import { Pad } from "./Pad";
import { Stage } from "./Stage";
import { t } from "./strings";

interface Props {
  room: Room;
  feed: DuelFeed;
  intro: DuelIntro;
  holdup: ComponentChildren;
  ending: ComponentChildren;
}

export function DuelRoom({ room, feed, intro, holdup, ending }: Props) {
  const { seat } = room;
  const playing = seat !== undefined && !ending;
  const [controller] = useState(() => new Controller());
  useEffect(() => (playing ? controller.listen() : undefined), [playing]);

  // The canvas takes every frame. The rest is drawn again only when what it shows has changed.
  const [shown, setShown] = useState(feed.latest);
  const view = (nowMs: number) => {
    const next = seat === undefined ? feed.interpolated(nowMs) : (room.play(controller.read(seat)) ?? feed.latest());
    if (next && (!shown || hudKey(next) !== hudKey(shown))) setShown(next);
    return next;
  };
  const between = Boolean(ending) || shown?.phase === DuelPhase.BREAK;
  const prompted = between && feed.coach.prompt.value !== undefined;

  return (
    <>
      <div class={prompted || ending ? "arena short" : "arena"}>
        <Stage intro={intro} view={view} marks={{ own: seat, stances: intro.options?.practice }} />
        {shown && (
          <Hud intro={intro} view={shown} players={room.info?.players ?? []} seat={seat} ending={feed.ending.value} />
        )}
        <Callout strike={feed.strike.value} seat={seat} />
        <GoalCount progress={feed.coach.progress.value} />
        {holdup}
      </div>
      {ending}
      {seat !== undefined && between && (
        <CoachPanel feed={feed.coach} intro={intro} seat={seat} secondsLeft={shown ? secondsLeft(shown) : 0} />
      )}
      {playing && intro.options?.drill && !prompted && <p class="centre">{wordFor(t.drills, intro.options.drill)}</p>}
      {playing && !prompted && <Pad controller={controller} />}
      {!ending && (
        <div class="row spread">
          <span class="muted fine">{playing ? t.ping(Math.round(client().roundTripMs)) : rooms.watching}</span>
          {playing && <Surrender room={room} />}
        </div>
      )}
      {playing && feed.watchKey.value && (
        <details>
          <summary class="muted fine">{t.watchLink}</summary>
          <CopyLink label={t.watchLink} href={`/watch/${room.id}?key=${feed.watchKey.value}`} />
        </details>
      )}
    </>
  );
}
