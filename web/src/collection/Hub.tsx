import type { Profile } from "@matchd/client/schema/profile";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { client } from "../app/session";
import { useNotice } from "../app/useNotice";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { Tabs } from "../ui/Tabs";
import { useLoad } from "../ui/useLoad";
import "./collection.css";
import { catalog } from "./CreatureCard";
import { t } from "./strings";

/** Awaits a call that changes the profile, and shows the profile that it returns. */
export type Change = <Reply extends { profile?: Profile }>(call: Promise<Reply>) => Promise<Reply>;

interface Props {
  title: string;
  lead?: string;
  tabs?: [string, string][];
  children: (profile: Profile, change: Change) => ComponentChildren;
}

/** The frame of a screen that needs the player's profile: their purse, and the sister screens. */
export function Hub({ title, lead, tabs, children }: Props) {
  const loaded = useLoad(async () => {
    const [{ profile }, { skills }] = await Promise.all([
      client().profile.getProfile({}),
      client().battle.getCatalog({}),
    ]);
    catalog.value = skills;
    return profile;
  }, []);
  useNotice("settled", loaded.reload);
  const [changed, setChanged] = useState<Profile>();
  useEffect(() => setChanged(undefined), [loaded.value]);
  const change: Change = async (call) => {
    const reply = await call;
    setChanged(reply.profile);
    return reply;
  };
  const profile = changed ?? loaded.value;

  return (
    <>
      <div class="hub row spread">
        {tabs && <Tabs label={title} links={tabs} />}
        {profile && (
          <a class="purse" href="/boxes">
            <span>{t.bp(profile.bp)}</span> <span>{t.tickets(profile.tickets)}</span>
          </a>
        )}
      </div>
      <Page title={title} lead={lead}>
        <Loaded from={{ ...loaded, value: profile }}>{(shown) => children(shown, change)}</Loaded>
      </Page>
    </>
  );
}
