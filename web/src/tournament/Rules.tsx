import { Seeding, type TournamentSettings } from "@matchd/client/schema/tournament";
import { desk } from "./deskStrings";
import { roundNames } from "./event";
import { Select, Tick, Whole } from "./Form";
import { t } from "./strings";

interface Props {
  value: TournamentSettings;
  onChange: (settings: TournamentSettings) => void;
}

const SWITCHES = ["listed", "inviteOnly", "checkIn", "fillBots", "ownDecks"] as const;

/** A moment as a datetime-local field writes it. */
function localTime(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function NameField({ value, onChange }: Props) {
  return (
    <label class="labelled">
      {desk.name}
      <input value={value.name} onInput={({ currentTarget }) => onChange({ ...value, name: currentTarget.value })} />
    </label>
  );
}

export function Switches({ value, onChange }: Props) {
  return (
    <div class="ticks">
      {SWITCHES.filter((name) => name !== "ownDecks" || value.game === "battle").map((name) => (
        <Tick
          key={name}
          label={desk.switches[name]}
          value={value[name]}
          onChange={(on) => onChange({ ...value, [name]: on })}
        />
      ))}
    </div>
  );
}

/** The settings that most organisers leave alone. */
export function Rules({ value, onChange }: Props) {
  const set = (change: Partial<TournamentSettings>) => onChange({ ...value, ...change });
  const rounds = roundNames(value.size);
  const bestOf = rounds.map((_, round) => value.bestOf[round] ?? value.bestOf.at(-1) ?? 1);
  return (
    <div class="fields">
      {rounds.map((name, round) => (
        <Select
          key={name}
          label={name}
          value={bestOf[round] ?? 1}
          options={[1, 3, 5].map((games) => [games, t.bestOf(games)])}
          onChange={(games) => set({ bestOf: bestOf.with(round, games) })}
        />
      ))}
      <Select
        label={desk.seeding}
        value={value.seeding}
        options={[
          [Seeding.ORDER, desk.byOrder],
          [Seeding.RATING, desk.byRating],
          [Seeding.SHUFFLE, desk.byShuffle],
        ]}
        onChange={(seeding) => set({ seeding })}
      />
      <Whole
        label={desk.deadline}
        value={value.deadlineSeconds}
        min={10}
        max={86_400}
        onChange={(deadlineSeconds) => set({ deadlineSeconds })}
      />
      <Whole
        label={desk.delay}
        value={value.spectatorDelaySeconds}
        min={0}
        max={120}
        onChange={(spectatorDelaySeconds) => set({ spectatorDelaySeconds })}
      />
      <label class="labelled">
        {desk.startsAt}
        <input
          type="datetime-local"
          defaultValue={value.startsAtMs ? localTime(Number(value.startsAtMs)) : ""}
          onChange={({ currentTarget }) => set({ startsAtMs: BigInt(Date.parse(currentTarget.value) || 0) })}
        />
      </label>
    </div>
  );
}
