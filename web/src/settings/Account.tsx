import { codeOf, ErrorCode } from "@matchd/client";
import { useState } from "preact/hooks";
import { navigate } from "../app/router";
import { client, signIn, signInWith } from "../app/session";
import { deck } from "../lobby/entry";
import { Action } from "../ui/Action";
import { Irreversible } from "../ui/Irreversible";
import { toast } from "../ui/Toast";
import { t } from "./strings";

const WRONG_CODE = [ErrorCode.NOT_FOUND, ErrorCode.UNAUTHENTICATED, ErrorCode.INVALID_ARGUMENT];

/** Keeping an account, opening one from another device, and deleting it. */
export function Account() {
  const [made, setMade] = useState("");
  const [code, setCode] = useState("");
  const recover = async () => {
    try {
      await signInWith((await client().auth.recover({ code })).token);
    } catch (error) {
      if (!WRONG_CODE.includes(codeOf(error) ?? ErrorCode.UNSPECIFIED)) throw error;
      toast(t.wrongCode);
      return;
    }
    deck.value = "";
    toast(t.recovered(client().player.name));
    navigate("/");
  };
  const erase = async () => {
    await client().auth.deleteAccount({});
    deck.value = "";
    toast(t.deleted);
    navigate("/");
    await signIn();
  };
  return (
    <>
      <section class="panel stack">
        <h2>{t.recovery}</h2>
        <p class="muted">{t.recoveryLead}</p>
        {made && (
          <input readOnly aria-label={t.yourCode} value={made} onFocus={(event) => event.currentTarget.select()} />
        )}
        <div class="row">
          <Action run={async () => setMade((await client().auth.createRecoveryCode({})).code)}>{t.makeCode}</Action>
        </div>
        {made && <p role="status">{t.keepCode}</p>}
        <p class="muted">{t.recoverLead}</p>
        <form class="row">
          <input
            aria-label={t.enterCode}
            placeholder={t.enterCode}
            autocomplete="off"
            value={code}
            onInput={(event) => setCode(event.currentTarget.value)}
          />
          <Action disabled={!code.trim()} run={recover}>
            {t.recover}
          </Action>
        </form>
      </section>
      <section class="panel row spread">
        <h2>{t.leaving}</h2>
        <Irreversible label={t.erase} loss={t.eraseLoss} run={erase} />
      </section>
    </>
  );
}
