import { useEffect, useRef } from "preact/hooks";

/** Calls the latest draw on every animation frame. A hidden tab has none. */
export function useFrames(draw: (nowMs: number) => void): void {
  const latest = useRef(draw);
  latest.current = draw;
  useEffect(() => {
    let request = requestAnimationFrame(function frame(nowMs) {
      request = requestAnimationFrame(frame);
      latest.current(nowMs);
    });
    return () => cancelAnimationFrame(request);
  }, []);
}
