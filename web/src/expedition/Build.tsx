import { type Expedition, type Module, ModuleKind, type ModuleRow } from "@matchd/client/schema/expedition";
import { worded } from "../app/language";
import { t } from "./strings";

export const rowsOf = ({ weapons, passives }: Expedition) =>
  [
    { kind: ModuleKind.WEAPON, row: weapons },
    { kind: ModuleKind.PASSIVE, row: passives },
  ].flatMap(({ kind, row }) => (row ? [{ kind, row }] : []));

export function SlotCount({ row }: { row: ModuleRow }) {
  return <b class={row.full ? "slot-count full" : "slot-count"}>{worded(row.count)}</b>;
}

/** The held weapons and passives, and the slots that are still free. */
export function Build({ run, modules }: { run: Expedition; modules: Module[] }) {
  const find = (id?: string) => modules.find((module) => module.id === id);
  return rowsOf(run).map(({ kind, row }) => (
    <section key={kind} class="stack">
      <h2>
        <SlotCount row={row} />
      </h2>
      <ul class={`slots kind-${kind}`}>
        {row.held.map(({ moduleId, name, level, evolved, description }) => {
          const pair = find(find(moduleId)?.evolution?.passiveId);
          return (
            <li key={moduleId}>
              <b>{worded(name)}</b>
              <span class="level">{evolved ? t.evolved : `Lv.${level}`}</span>
              <span class="muted">{worded(description)}</span>
              {pair && !evolved && <span>{t.pairs(worded(pair.name))}</span>}
            </li>
          );
        })}
        {Array.from({ length: row.slots - row.held.length }, (_, slot) => (
          <li key={slot} class="free muted">
            {t.free}
          </li>
        ))}
      </ul>
    </section>
  ));
}
