import { client } from "../app/session";
import { Portrait } from "../duel/Portrait";
import { enter, fighter } from "../lobby/entry";
import { Action } from "../ui/Action";
import { Page } from "../ui/Page";
import "./home.css";
import { t } from "./strings";

/** Each is a way into /<mode>. An icon is a stroked path on a grid of 24. */
const MODES: { mode: keyof typeof t.modes; tone: string; icon: string }[] = [
  { mode: "practice", tone: "green", icon: "M12 3a9 9 0 1 0 9 9M12 8a4 4 0 1 0 4 4M12 12l8-8M17 3v4h4" },
  { mode: "duel", tone: "left", icon: "M4 4l16 16M20 4L4 20M14 19l5-5M5 14l5 5" },
  { mode: "battle", tone: "violet", icon: "M4 4l4 4h8l4-4v10a8 7 0 0 1-16 0zM9 13v1M15 13v1M10 17h4" },
  { mode: "story", tone: "gold", icon: "M12 6q-4-3-9-1v14q5-2 9 1q4-3 9-1V5q-5-2-9 1v14" },
  { mode: "expedition", tone: "green", icon: "M2 20l7-11 4 6 3-3 6 8zM9 9V3l5 2-5 2" },
  { mode: "async", tone: "red", icon: "M12 3l8 3v6q0 6-8 9q-8-3-8-9V6zM13 8l-3 4h4l-3 4" },
  { mode: "collection", tone: "blue", icon: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM17 14v6M14 17h6" },
  { mode: "history", tone: "violet", icon: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3" },
  { mode: "leaderboards", tone: "left", icon: "M3 20v-8h6V5h6v10h6v5zM9 12v8M15 15v5" },
  { mode: "watch", tone: "right", icon: "M2 12q10-13 20 0q-10 13-20 0zM12 9.500a2.500 2.500 0 1 0 .01 0" },
  { mode: "tournaments", tone: "gold", icon: "M7 3h10v7a5 5 0 0 1-10 0zM7 5H3q0 6 5 7M17 5h4q0 6-5 7M12 15v6M8 21h8" },
  { mode: "matches", tone: "blue", icon: "M4 12a8 8 0 1 0 3-6.200M6 2v5h5M12 9v4l3 2" },
];

export default function Home() {
  return (
    <>
      <div class="hero">
        <Page title={t.title} lead={t.lead}>
          <div class="row">
            <Action class="primary" run={() => enter(client().lobby.playBot({ game: "duel", choice: fighter.value }))}>
              {t.fightNow}
            </Action>
            <span class="muted">
              {t.playingAs}{" "}
              <a href="/settings">
                <bdi>{client().player.name}</bdi>
              </a>
            </span>
          </div>
        </Page>
        <div class="hero-art">
          <Portrait name="ash" stance="active" />
          <Portrait name="birch" side={1} stance="guard" />
        </div>
      </div>
      <ul class="grid">
        {MODES.map(({ mode, tone, icon }) => (
          <li key={mode}>
            <a class="mode panel" href={`/${mode}`} style={{ "--tone": `var(--${tone})` }}>
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={icon} />
              </svg>
              <h2>{t.modes[mode].name}</h2>
              <p class="muted">{t.modes[mode].about}</p>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}
