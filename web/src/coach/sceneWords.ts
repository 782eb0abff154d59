import type { CoachScene } from "@matchd/client/schema/coach";
import { DuelAction, DuelOutcome } from "@matchd/client/schema/duel";
import { t as duel } from "../duel/strings";
import { t } from "./strings";

/** The server's own words are English, so the page tells the scene from its facts. */
export function sceneWords(scene: CoachScene): string {
  const guard = scene.guarded ? t.scene.guarded(duel.attacks[scene.guarded], t.scene.window[scene.window]) : "";
  return [guard, hitWords(scene), scene.times > 1 ? t.scene.repeated : ""].join(" ").trim();
}

function hitWords({ theirAttack, ownAttack, ownAction, band, whiffed, outcome }: CoachScene): string {
  const [theirs, own, where] = [duel.attacks[theirAttack], duel.attacks[ownAttack], t.scene.where[band]];
  if (whiffed) return t.scene.whiffed(duel.attacks[whiffed], theirs);
  if (outcome === DuelOutcome.COUNTER) return t.scene.counter(own, theirs, where);
  if (outcome === DuelOutcome.PUNISH) return t.scene.punish(own, theirs, where);
  if (ownAction === DuelAction.WALKING_FORWARD) return t.scene.forward(theirs, where);
  return (ownAction === DuelAction.WALKING_BACK ? t.scene.back : t.scene.stood)(theirs, where);
}
