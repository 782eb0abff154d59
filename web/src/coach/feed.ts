import { ErrorCode, fromBinary, type Room } from "@matchd/client";
import {
  CoachGoal,
  type CoachPlayback,
  type CoachProgress,
  type CoachPrompt,
  type CoachReport,
} from "@matchd/client/schema/coach";
import { type DuelIntro, DuelIntroSchema } from "@matchd/client/schema/duel";
import { Outcome } from "@matchd/client/schema/rooms";
import { signal } from "@preact/signals";
import { common } from "../app/strings";
import { toast } from "../ui/Toast";
import { coach, keepMatch } from "./kept";
import { t } from "./strings";

export type CoachFeed = ReturnType<typeof followCoach>;

/** What the coach has told the player in one room. When a duel ends, it is kept in the browser. */
export function followCoach(room: Room) {
  const prompt = signal<CoachPrompt | undefined>(undefined);
  const progress = signal<CoachProgress | undefined>(undefined);
  const report = signal<CoachReport | undefined>(undefined);
  const playbacks = signal<CoachPlayback[]>([]);
  const picked = signal(CoachGoal.UNSPECIFIED);
  let intro: DuelIntro | undefined;

  room.on("welcome", (welcome) => {
    if (welcome.room?.game === "duel") intro = fromBinary(DuelIntroSchema, welcome.intro);
    prompt.value = undefined;
  });
  room.on("refusal", ({ code }) => {
    if (intro && code === ErrorCode.REFUSED) toast(t.late);
  });
  coach.attach(room);
  const stop = coach.on("message", ({ case: kind, value }) => {
    if (kind === "playback")
      playbacks.value = [
        ...playbacks.value.filter(({ round, frame }) => round !== value.round || frame !== value.frame),
        value,
      ];
    else if (kind === "report") report.value = value;
    else if (kind === "answered") [prompt.value, picked.value] = [undefined, value.goal];
    else if (kind === "prompt")
      [prompt.value, picked.value] = [
        value,
        value.setOver ? (coach.goal?.goal ?? CoachGoal.UNSPECIFIED) : CoachGoal.UNSPECIFIED,
      ];
    else if (kind === "progress") {
      // A round has begun, or a count has moved in one: the last break is over.
      progress.value = value;
      prompt.value = report.value = undefined;
      picked.value = CoachGoal.UNSPECIFIED;
    }
  });
  room.result.then((result) => {
    stop();
    if (!prompt.value?.setOver) prompt.value = undefined;
    if (!intro || !room.info || room.seat === undefined || result.outcome === Outcome.NO_SHOW) return;
    keepMatch({
      seat: room.seat,
      room: room.info,
      result,
      intro,
      scenes: prompt.value?.scenes ?? [],
      playbacks: playbacks.value,
    });
  }, stop);

  /** Picks a goal, or with none skips. */
  const answer = (goal?: CoachGoal) => {
    if (!(goal ? coach.pick(goal) : coach.skip())) toast(common.reconnecting);
    else if (goal && prompt.value?.setOver) picked.value = goal;
  };
  return { prompt, progress, report, playbacks, picked, answer };
}
