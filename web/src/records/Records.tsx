import type { Creature, Profile } from "@matchd/client/schema/profile";
import { worded } from "../app/language";
import { catalog, CreatureCard } from "../collection/CreatureCard";
import { Hub } from "../collection/Hub";
import "./records.css";
import { percent, t, tabs, tallied } from "./strings";

export default function Records() {
  return (
    <Hub title={t.records} tabs={tabs()}>
      {(profile) => {
        const fought = profile.creatures.filter(({ record }) => record?.battles?.played);
        return (
          <>
            <Totals profile={profile} />
            <h2>{t.creatures}</h2>
            {fought.length === 0 && <p class="vacancy">{t.noneFought}</p>}
            <div class="cards">
              {fought.map((creature) => (
                <Veteran
                  key={creature.id}
                  creature={creature}
                  favourite={creature.id === profile.record?.favouriteCreatureId}
                />
              ))}
            </div>
          </>
        );
      }}
    </Hub>
  );
}

function Totals({ profile: { record, ratings } }: { profile: Profile }) {
  if (!record) return null;
  const tiles: [label: string, figure: string | number, note: string][] = [
    [t.battleWins, percent(record.battles), tallied(record.battles)],
    [t.defenceWins, percent(record.defences), tallied(record.defences)],
    [t.duelWins, percent(record.duels), tallied(record.duels)],
    [t.bestStreak, record.bestStreak, t.now(record.streak)],
    [t.bestRun, record.bestRandomRun, t.now(record.randomRun)],
    [t.bpEarned, record.bpEarned, ""],
  ];
  for (const { ladder, rating, matches } of ratings)
    tiles.push([`${t.ladders[ladder] ?? ""} · ${t.rating}`, rating, tallied(matches)]);
  return (
    <dl class="totals">
      {tiles.map(([label, figure, note]) => (
        <div key={label} class="panel">
          <dt class="muted fine">{label}</dt>
          <dd class="figure">{figure}</dd>
          <dd class="muted fine">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Veteran({ creature, favourite }: { creature: Creature; favourite: boolean }) {
  const { battles, meanTurns = 0, meanDamage = 0, skillUses = {} } = creature.record ?? {};
  const rows = [
    [t.battleWins, `${percent(battles)} (${tallied(battles)})`],
    [t.meanTurns, meanTurns.toFixed(1)],
    [t.meanDamage, meanDamage.toFixed(0)],
    ...Object.entries(skillUses).map(([id, uses]) => [
      worded(catalog.value.find((skill) => skill.id === id)?.name ?? id),
      t.uses(uses),
    ]),
  ];
  return (
    <CreatureCard creature={{ ...creature, skillIds: [] }} tags={[`Lv.${creature.level}`, favourite && t.favourite]}>
      <table class="fine">
        <tbody>
          {rows.map(([label, value]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td>{value}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </CreatureCard>
  );
}
