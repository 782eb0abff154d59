import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { refusals } from "../src/korean/refusals";
import { BLANK, translate } from "../src/korean/translate";
import { web } from "./build";
import { expect, test } from "./fixtures";

const read = (folder: string, names: RegExp) =>
  readdirSync(join(web, "..", folder), { recursive: true, encoding: "utf8" })
    .filter((name) => names.test(name))
    .map((name) => readFileSync(join(web, "..", folder, name), "utf8"));

test("every built-in name and description that the page shows has its Korean", () => {
  const shown: string[] = [];
  for (const file of read("sim", /content.\w+\.json$/))
    JSON.parse(file, function (this: object, key, value: unknown) {
      // Of a weapon or a passive, the page shows what each level does.
      if (key === "name" || (key === "desc" && !("levels" in this))) shown.push(String(value));
      return value;
    });
  expect(shown).toContain("Thorn Whip");
  expect(shown.filter((english) => translate(english) === undefined)).toEqual([]);
});

test("a studio's words stay whole, and a player's name stays as typed", () => {
  expect(translate("Heals 5% of max HP. Hits 3 times for 7.5% ATK.")).toBe("최대 HP의 5% 회복. ATK의 7.5%로 3회 타격.");
  expect(translate("Heals 5% of max HP. Smells of mint.")).toBeUndefined();
  expect(translate("Wild Gryphon")).toBeUndefined();
  expect(translate("substituted Longbow for Dr. $1")).toBe("Dr. $1 님을 Longbow 님으로 교체");
  expect(translate('row 2: the name "fox" is repeated from row 1')).toBe('2행: 이름 "fox": 1행과 겹칩니다.');
});

test("the server still words each refusal as the page expects", () => {
  const source = ["lobby", "internal"].flatMap((folder) => read(folder, /(?<!_test)\.go$/)).join("");
  const formats = source.replace(/%[.\d]*[a-zA-Z]/g, "%");
  const gone = Object.keys(refusals).filter(
    (english) => !formats.includes(english.replace(BLANK, "%").replace('"%"', "%")),
  );
  expect(gone).toEqual([]);
});
