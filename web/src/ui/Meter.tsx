export function Meter({
  label,
  value,
  max,
  class: kind = "",
}: {
  label: string;
  value: number | bigint;
  max: number | bigint;
  class?: string;
}) {
  const full = Number(max);
  const now = Math.min(Number(value), full);
  return (
    <div
      class={`meter ${kind}`}
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={full}
      aria-valuenow={now}
    >
      <div style={{ width: `${(100 * now) / full}%` }} />
    </div>
  );
}
