import type { Client } from "@matchd/client";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { strings } from "./language";
import { address } from "./router";

const t = strings(
  {
    attacked: (count: number) => (count === 1 ? "You were attacked." : `You were attacked ${count} times.`),
    see: "See how it went",
  },
  { attacked: (count) => `공격을 ${count}번 받았습니다.`, see: "결과 보기" },
);

/** Attacks since the player last opened the defence log. */
export const unseenDefences = signal(0);

/** Tells of attacks, at once or on the player's return. It keeps out of a match. */
export function AttackBanner({ client }: { client: Client }) {
  useEffect(() => {
    const told = new Set<string>(); // A notice can be repeated.
    unseenDefences.value = client.unseenDefences;
    const stops = [
      client.on("connected", (up) => up && (unseenDefences.value = client.unseenDefences)),
      client.on("message", ({ case: kind, value }) => {
        if (kind !== "attacked" || told.has(value.roomId)) return;
        told.add(value.roomId);
        unseenDefences.value++;
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [client]);

  if (unseenDefences.value === 0 || /^\/(room\/|async\/defences)/.test(address.value.pathname)) return null;
  return (
    <p class="banner attacked" role="status">
      {t.attacked(unseenDefences.value)}{" "}
      <a class="button small" href="/async/defences">
        {t.see}
      </a>
    </p>
  );
}
