import type { CoachPlayback, CoachScene } from "@matchd/client/schema/coach";
import type { DuelIntro } from "@matchd/client/schema/duel";
import { useState } from "preact/hooks";
import { t as duel } from "../duel/strings";
import "./coach.css";
import { ScenePlayer } from "./ScenePlayer";
import { sceneWords } from "./sceneWords";
import { t } from "./strings";

/** Scenes in words. Those that came with their frames can be played. */
export function Scenes({
  scenes,
  playbacks,
  intro,
  seat,
}: {
  scenes: CoachScene[];
  playbacks: CoachPlayback[];
  intro: DuelIntro;
  seat: number;
}) {
  const [open, setOpen] = useState<number>();
  if (scenes.length === 0) return <p class="muted">{t.noScenes}</p>;
  return (
    <ol class="scenes">
      {scenes.map((scene, index) => {
        const playback = playbacks.find(({ round, frame }) => round === scene.round && frame === scene.frame);
        return (
          <li key={`${scene.round}:${scene.frame}`} class="stack">
            <div class="row spread">
              <p>
                {sceneWords(scene)}{" "}
                <span class="muted fine">
                  {duel.round(scene.round)} · {t.suggests} {t.goals[scene.suggests]}
                </span>
              </p>
              {playback && (
                <button
                  class="small"
                  aria-expanded={open === index}
                  onClick={() => setOpen(open === index ? undefined : index)}
                >
                  {t.watch}
                </button>
              )}
            </div>
            {playback && open === index && <ScenePlayer scene={scene} playback={playback} intro={intro} seat={seat} />}
          </li>
        );
      })}
    </ol>
  );
}
