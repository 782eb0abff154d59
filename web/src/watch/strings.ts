import { strings } from "../app/language";

export const t = strings(
  {
    title: "Watch",
    lead: "Live matches, newest first.",
    empty: "Nobody is playing right now. The bots will, if you ask.",
    botDuel: "Watch a bot duel",
    botBattle: "Watch a bot battle",
    spectators: (count: number) => `${count} watching`,
  },
  {
    title: "관전",
    lead: "진행 중인 경기를 최신순으로 보여 줍니다.",
    empty: "지금은 진행 중인 경기가 없습니다. 봇끼리의 경기를 열어 보세요.",
    botDuel: "봇 대전 보기",
    botBattle: "봇 배틀 보기",
    spectators: (count) => `${count}명 관전 중`,
  },
);
