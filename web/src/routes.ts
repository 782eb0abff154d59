import type { ComponentType } from "preact";

/** The :names of the route's path, and the URL's query. */
export interface ScreenProps {
  params: Partial<Record<string, string>>;
}

export interface Route {
  load: () => Promise<{ default: ComponentType<ScreenProps> }>;
  /** Leaves out the header and the banners, for streaming software. */
  bare?: boolean;
}

/** The first path that matches wins. A screen is fetched when first shown, and is drawn once signed in. */
export const routes: Record<string, Route> = {
  "/": { load: () => import("./home/Home") },
  "/practice": { load: () => import("./lobby/Practice") },
  "/duel": { load: () => import("./lobby/DuelLobby") },
  "/battle": { load: () => import("./lobby/BattleLobby") },
  "/collection": { load: () => import("./collection/Collection") },
  "/decks": { load: () => import("./collection/Decks") },
  "/boxes": { load: () => import("./collection/Boxes") },
  "/story": { load: () => import("./modes/Story") },
  "/random": { load: () => import("./modes/Random") },
  "/events": { load: () => import("./modes/Events") },
  "/async": { load: () => import("./modes/Opponents") },
  "/async/attacks": { load: () => import("./modes/Attacks") },
  "/async/defences": { load: () => import("./modes/Defences") },
  "/expedition": { load: () => import("./expedition/Expedition") },
  "/history": { load: () => import("./records/History") },
  "/records": { load: () => import("./records/Records") },
  "/leaderboards": { load: () => import("./records/Leaderboards") },
  "/queue/:game": { load: () => import("./lobby/Queue") },
  "/host/:game": { load: () => import("./lobby/Host") },
  "/invite/:code": { load: () => import("./lobby/Invite") },
  "/room/:id": { load: () => import("./room/Play") },
  "/watch": { load: () => import("./watch/Watch") },
  "/watch/:id": { load: () => import("./watch/Spectate") },
  "/tournaments": { load: () => import("./tournament/Tournaments") },
  "/tournaments/new": { load: () => import("./tournament/Create") },
  "/tournaments/:id": { load: () => import("./tournament/Tournament") },
  "/tournaments/:id/join/:code": { load: () => import("./tournament/Join") },
  "/tournaments/:id/organise/:token": { load: () => import("./tournament/CoOrganise") },
  "/stream": { load: () => import("./stream/Stream"), bare: true },
  "/replay/:id": { load: () => import("./battle/Replay") },
  "/matches": { load: () => import("./coach/Matches") },
  "/matches/:id": { load: () => import("./coach/Match") },
  "/settings": { load: () => import("./settings/Settings") },
};
