import { useState } from "preact/hooks";
import { client, session, signInWith } from "../app/session";
import { soundOn } from "../app/sound";
import { common } from "../app/strings";
import { Action } from "../ui/Action";
import { Page } from "../ui/Page";
import { Account } from "./Account";
import { Keys } from "./Keys";
import { t } from "./strings";

export default function Settings() {
  const [name, setName] = useState("");
  const rename = async () => {
    await client().profile.setName({ name });
    await signInWith(client().token);
    setName("");
  };
  return (
    <Page title={common.settings}>
      <form class="panel stack">
        <h2>{t.account}</h2>
        <p role="status">
          {t.playingAs}{" "}
          <b>
            <bdi>{session.value.client?.player.name}</bdi>
          </b>
        </p>
        <div class="row">
          <input
            aria-label={t.newName}
            placeholder={t.newName}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <Action disabled={!name.trim()} run={rename}>
            {t.rename}
          </Action>
        </div>
      </form>
      <Keys />
      <section class="panel stack">
        <h2>{t.sound}</h2>
        <label>
          <input type="checkbox" checked={soundOn.value} onChange={() => (soundOn.value = !soundOn.value)} />{" "}
          {t.soundOn}
        </label>
      </section>
      <Account />
    </Page>
  );
}
