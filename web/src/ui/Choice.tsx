import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<T> {
  legend: string;
  value: T;
  options: { value: T; label: string; hint?: string; art?: ComponentChildren }[];
  onChange: (value: T) => void;
}

/** Radio buttons as cards. */
export function Choice<T extends string | number>({ legend, value, options, onChange }: Props<T>) {
  const name = useId();
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="choices">
        {options.map((option) => (
          <label class="choice" key={option.value}>
            <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
            {option.art}
            <b>{option.label}</b>
            <span class="muted fine">{option.hint}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
