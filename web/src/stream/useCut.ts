import { useEffect, useRef, useState } from "preact/hooks";

/** How long a result stays up, and then the bracket. */
const RESULT_MS = 3000;
const BRACKET_MS = 5000;
/** A bracket names a room just before it opens. One that turns the stream away is tried again as often. */
const OPENING_MS = 500;
/** A room that is no longer live, and whose end never came, is left after this. */
const LOST_MS = 10_000;

/**
 * Decides which room is on air: the first of the live ones, kept to its end, with a break after it.
 * A room's picture may run delayMs behind that list.
 */
export function useCut(live: string[], delayMs: number): { roomId: string; onEnd: () => void; onFailure: () => void } {
  const [roomId, setRoomId] = useState("");
  const [endedId, setEndedId] = useState("");
  const breakUntilMs = useRef(0);
  const next = roomId ? undefined : live.find((id) => id !== endedId);
  const leaveInMs = !roomId ? 0 : roomId === endedId ? RESULT_MS : live.includes(roomId) ? 0 : delayMs + LOST_MS;

  useEffect(() => {
    if (!next) return undefined;
    const timer = setTimeout(() => setRoomId(next), Math.max(OPENING_MS, breakUntilMs.current - performance.now()));
    return () => clearTimeout(timer);
  }, [next]);
  useEffect(() => {
    if (!leaveInMs) return undefined;
    const timer = setTimeout(() => {
      breakUntilMs.current = performance.now() + BRACKET_MS;
      setRoomId("");
    }, leaveInMs);
    return () => clearTimeout(timer);
  }, [leaveInMs]);
  return { roomId, onEnd: () => setEndedId(roomId), onFailure: () => setRoomId("") };
}
