import { FULL_COUNT } from "@matchd/client";
import type { CoachProgress } from "@matchd/client/schema/coach";
import "./coach.css";
import { t } from "./strings";

/** A goal's only mark in play. */
export function GoalCount({ progress }: { progress?: CoachProgress }) {
  return progress?.goal ? (
    <p class="goal-count">
      {t.goals[progress.goal]}{" "}
      <b>
        {progress.count}/{FULL_COUNT}
      </b>
    </p>
  ) : null;
}
