interface Props<T> {
  label: string;
  value: T;
  options: [T, string][];
  onChange: (value: T) => void;
}

/** A row of small buttons, of which one is pressed. */
export function Toggles<T>({ label, value, options, onChange }: Props<T>) {
  return (
    <div class="row" role="group" aria-label={label}>
      {options.map(([option, words]) => (
        <button key={words} class="small" aria-pressed={option === value} onClick={() => onChange(option)}>
          {words}
        </button>
      ))}
    </div>
  );
}
