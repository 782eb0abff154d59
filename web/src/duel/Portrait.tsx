import { useEffect, useRef } from "preact/hooks";
import { drawFighter } from "./drawFighter";
import { samplePose, type Stance } from "./pose";

const PIXELS = 480,
  CELLS = 1.8;

export function Portrait({ name, side = 0, stance = "idle" }: { name: string; side?: number; stance?: Stance }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const scale = PIXELS / CELLS;
    pen.resetTransform();
    pen.clearRect(0, 0, PIXELS, PIXELS);
    pen.setTransform(side ? -scale : scale, 0, 0, -scale, PIXELS * (stance === "active" ? 0.33 : 0.5), PIXELS * 0.95);
    drawFighter(pen, name, samplePose(stance));
  }, [name, side, stance]);
  return <canvas ref={canvas} width={PIXELS} height={PIXELS} aria-hidden="true" />;
}
