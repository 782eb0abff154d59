import { codeOf, ErrorCode } from "@matchd/client";
import type { Card, Expedition, Offer } from "@matchd/client/schema/expedition";
import { useEffect, useRef } from "preact/hooks";
import { worded } from "../app/language";
import { client } from "../app/session";
import { Action } from "../ui/Action";
import { rowsOf, SlotCount } from "./Build";
import { Notice } from "./Notice";
import { t } from "./strings";

/** The oldest open offer. A card with no slot can still be pressed: the server decides, and its notice says why. */
export function OfferPanel({ run, offer, reload }: { run: Expedition; offer: Offer; reload: () => void }) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The card that had the focus went with the offer before.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  const which = { runId: run.id, offerNumber: offer.number };
  const pick = (moduleId: string) =>
    client()
      .expedition.pickUpgrade({ ...which, moduleId })
      .catch((error: unknown) => {
        if (codeOf(error) !== ErrorCode.SLOTS_FULL) throw error;
      })
      .finally(reload);

  return (
    <section class="offer panel stack" aria-label={t.offer}>
      <div class="row spread">
        <h2 ref={heading} tabIndex={-1}>
          {offer.boss ? t.bossOffer : t.levelUp}
        </h2>
        <p class="row">
          {rowsOf(run).map(({ kind, row }) => (
            <SlotCount key={kind} row={row} />
          ))}
        </p>
      </div>
      <Notice notice={run.notice} />
      {offer.cards.length === 0 && <p class="muted">{t.noCards}</p>}
      <div class="upgrades">
        {offer.cards.map((card) => (
          <Action
            key={card.moduleId}
            class={`upgrade kind-${card.kind} ${card.tag ? "barred" : ""}`}
            run={() => pick(card.moduleId)}
          >
            <Face card={card} />
          </Action>
        ))}
      </div>
      <div class="row spread">
        <span class="muted fine">{run.offers.length > 1 && t.waiting(run.offers.length - 1)}</span>
        <Action run={() => client().expedition.skipUpgrade(which).finally(reload)}>{worded(offer.skipLabel)}</Action>
      </div>
    </section>
  );
}

function Face({ card: { kind, name, level, nextLevel, description, evolves, tag } }: { card: Card }) {
  return (
    <>
      <span class="level">
        {t.kinds[kind]} · {level ? `Lv.${level} →` : t.isNew} Lv.{nextLevel}
      </span>
      <b>{worded(name)}</b>
      <span class="muted">{worded(description)}</span>
      {evolves && !tag && <span class="tag">{t.evolves}</span>}
      {tag && (
        <span class="bar">
          <span class="tag">{worded(tag.label)}</span>
          <span>{worded(tag.reason)}</span>
          <span>{worded(tag.detail)}</span>
        </span>
      )}
    </>
  );
}
