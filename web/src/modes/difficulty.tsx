import { Difficulty } from "@matchd/client/schema/profile";
import { stored } from "../app/storage";
import { Toggles } from "../ui/Toggles";
import { t } from "./strings";

const DIFFICULTIES = [Difficulty.EASY, Difficulty.NORMAL, Difficulty.HARD];

/** For the story and for random enemies. */
export const difficulty = stored("difficulty", Difficulty.EASY, (value) => DIFFICULTIES.includes(value as Difficulty));

export function DifficultyPicker() {
  return (
    <Toggles
      label={t.difficulty}
      value={difficulty.value}
      options={DIFFICULTIES.map((value) => [value, t.difficulties[value] ?? ""])}
      onChange={(value) => (difficulty.value = value)}
    />
  );
}
