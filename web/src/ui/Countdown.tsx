import { useState } from "preact/hooks";
import { useFrames } from "./useFrames";

/** The whole seconds until a moment on performance.now()'s clock. */
export function Countdown({ untilMs }: { untilMs: number }) {
  const left = () => Math.max(0, Math.ceil((untilMs - performance.now()) / 1000));
  const [seconds, setSeconds] = useState(left);
  useFrames(() => setSeconds(left()));
  return <b role="timer">{seconds}</b>;
}
