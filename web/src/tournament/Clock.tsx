import { useEffect, useState } from "preact/hooks";

const TICK_MS = 250;

/** Counts down from the latest time that the server gave, as 4:59 or 1:04:59. */
export function Clock({ leftMs, stopped }: { leftMs: number; stopped?: boolean }) {
  const [seconds, setSeconds] = useState(Math.ceil(leftMs / 1000));
  useEffect(() => {
    const untilMs = performance.now() + leftMs;
    const tick = () => setSeconds(Math.ceil((untilMs - performance.now()) / 1000));
    tick();
    const timer = stopped ? undefined : setInterval(tick, TICK_MS);
    return () => clearInterval(timer);
  }, [leftMs, stopped]);
  const left = Math.max(0, seconds);
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  return <span role="timer">{parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":")}</span>;
}
