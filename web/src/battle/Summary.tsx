import type { BattleIntro, BattleRecord, BattleResult } from "@matchd/client/schema/battle";
import { creatureOf } from "./feed";
import { t } from "./strings";

export function Summary({ intro, result }: { intro: BattleIntro; result: BattleResult }) {
  const rows: [string, (record: BattleRecord) => bigint | number][] = [
    [t.hpLeft, ({ hp }) => hp],
    [t.damage, ({ damage }) => damage],
    [t.turns, ({ turns }) => turns],
    [t.skillUses, ({ skillUses }) => skillUses.reduce((sum, uses) => sum + uses, 0)],
  ];
  return (
    <div class="panel">
      <table class="summary">
        <thead>
          <tr>
            <td />
            {intro.sides.map((_, side) => (
              <th key={side} scope="col">
                {creatureOf(intro, side)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, read]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {result.sides.map((record, side) => (
                <td key={side}>{String(read(record))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
