import { strings } from "../app/language";

export const t = strings(
  {
    title: "Step in and fight",
    lead: "No sign-up. Lose a round, and the coach gives you one thing to try in the next.",
    fightNow: "Fight a bot now",
    playingAs: "Playing as",
    modes: {
      practice: { name: "Practice", about: "Bots and drills, with the coach frame by frame." },
      duel: { name: "Duel", about: "Distance and timing, against another player." },
      battle: { name: "Battle", about: "Creatures, three skills and a turn a second." },
      story: { name: "Story", about: "Chapters, random enemies and events." },
      expedition: { name: "Expedition", about: "One life, five weapons and five passives." },
      async: { name: "Async battles", about: "Attack a player's defence, online or not." },
      collection: { name: "Collection", about: "Your creatures, decks and boxes." },
      history: { name: "History", about: "Your matches, replays and records." },
      leaderboards: { name: "Leaderboards", about: "This season's ranks and prizes." },
      watch: { name: "Watch", about: "Look in on any live match." },
      tournaments: { name: "Tournaments", about: "Enter a bracket, or run your own." },
      matches: { name: "Recent duels", about: "Your last ten, with their scenes." },
    },
  },
  {
    title: "지금 바로 한 판",
    lead: "가입은 필요 없습니다. 라운드에서 지면 코치가 다음 라운드에 해 볼 것 하나를 제안합니다.",
    fightNow: "봇과 바로 대전",
    playingAs: "플레이어",
    modes: {
      practice: { name: "연습", about: "봇과 드릴. 코치와 프레임 단위로 돌아봅니다." },
      duel: { name: "대전", about: "거리와 타이밍으로 다른 플레이어와 겨룹니다." },
      battle: { name: "배틀", about: "크리처와 스킬 셋, 1초에 한 턴." },
      story: { name: "스토리", about: "챕터와 랜덤 배틀, 이벤트." },
      expedition: { name: "원정", about: "목숨 하나, 무기 다섯, 패시브 다섯." },
      async: { name: "비동기 배틀", about: "상대가 없어도 방어 덱을 공격합니다." },
      collection: { name: "컬렉션", about: "내 크리처와 덱, 상자." },
      history: { name: "경기 기록", about: "지난 경기와 리플레이, 전적." },
      leaderboards: { name: "순위표", about: "이번 시즌의 순위와 보상." },
      watch: { name: "관전", about: "진행 중인 경기를 지켜봅니다." },
      tournaments: { name: "토너먼트", about: "대회에 참가하거나 직접 엽니다." },
      matches: { name: "최근 대전", about: "최근 열 경기와 그 장면들." },
    },
  },
);
