import type { SlotsNotice } from "@matchd/client/schema/expedition";
import type { ComponentChildren } from "preact";
import { worded } from "../app/language";
import "./expedition.css";
import { t } from "./strings";
import { useRun } from "./useRun";

export function Notice({ notice, children }: { notice?: SlotsNotice; children?: ComponentChildren }) {
  return notice ? (
    <p class="slots-notice row centre" role="alert">
      <b>{worded(notice.title)}</b> <span>{worded(notice.hint)}</span> {children}
    </p>
  ) : null;
}

/** The run's notice, over its battle. */
export function BattleNotice() {
  return (
    <Notice notice={useRun().value?.run?.notice}>
      <a class="button small" href="/expedition">
        {t.toOffer}
      </a>
    </Notice>
  );
}
