import type { DuelIntro, DuelView } from "@matchd/client/schema/duel";
import { useRef } from "preact/hooks";
import { useFrames } from "../ui/useFrames";
import "./duel.css";
import { type Marks, Painter } from "./painter";
import { t } from "./strings";

/** Beyond this, more pixels cost frames and show nothing. */
const MAX_PIXEL_RATIO = 2;

/** The canvas. It asks for a view on every animation frame. */
export function Stage({
  intro,
  marks,
  view,
}: {
  intro: DuelIntro;
  marks: Marks;
  view: (nowMs: number) => DuelView | undefined;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter | undefined>(undefined);
  useFrames((nowMs) => {
    const shown = view(nowMs);
    const pen = canvas.current?.getContext("2d", { alpha: false });
    if (!shown || !pen) return;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const size = {
      width: Math.round(pen.canvas.clientWidth * ratio),
      height: Math.round(pen.canvas.clientHeight * ratio),
    };
    if (size.width === 0) return;
    if (size.width !== pen.canvas.width || size.height !== pen.canvas.height) Object.assign(pen.canvas, size);
    (painter.current ??= new Painter(pen, intro)).paint(shown, marks, nowMs);
  });
  return (
    <div class="stage">
      <canvas ref={canvas} role="img" aria-label={t.stage} />
    </div>
  );
}
