import type { Room } from "@matchd/client";
import { useState } from "preact/hooks";
import { t } from "./strings";

/** It takes two presses. */
export function Surrender({ room }: { room: Room }) {
  const [asked, setAsked] = useState(false);
  return (
    <button
      class={asked ? "small primary" : "small"}
      onClick={() => (asked ? room.surrender() : setAsked(true))}
      onBlur={() => setAsked(false)}
    >
      {asked ? t.reallySurrender : t.surrender}
    </button>
  );
}
