import type { Controller } from "./controller";
import { CONTROLS, keyLabel, keys } from "./keys";
import { t } from "./strings";

/** The buttons for a finger. With a keyboard, they show its keys. */
export function Pad({ controller }: { controller: Controller }) {
  const release = (event: PointerEvent) => controller.release(event.pointerId);
  return (
    <div class="pad" onContextMenu={(event) => event.preventDefault()}>
      {CONTROLS.map((control) => (
        <button
          key={control}
          tabIndex={-1}
          style={{ "--area": control }}
          onPointerDown={(event) => controller.press(event.pointerId, control)}
          onPointerUp={release}
          onPointerLeave={release}
          onPointerCancel={release}
        >
          <kbd>{keyLabel(keys.value[control])}</kbd> {t.controls[control]}
        </button>
      ))}
    </div>
  );
}
