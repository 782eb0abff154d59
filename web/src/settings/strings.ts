import { strings } from "../app/language";

export const t = strings(
  {
    account: "Player",
    playingAs: "You are",
    newName: "New name",
    rename: "Change the name",
    keys: "Keys",
    keysLead: "Choose one, then press its new key. The arrow keys always walk and guard.",
    pressKey: "Press a key…",
    reset: "Reset the keys",
    reserved: "That key belongs to the menus or the coach. Choose another.",
    gamepad:
      "On a gamepad: the stick or the pad walks, the shoulders guard, and the four face buttons attack. Start takes the coach's suggestion, and Select skips it.",
    sound: "Sound",
    soundOn: "Play sounds",
  },
  {
    account: "플레이어",
    playingAs: "현재 이름:",
    newName: "새 이름",
    rename: "이름 바꾸기",
    keys: "키 설정",
    keysLead: "바꿀 동작을 고른 뒤 새 키를 누르세요. 방향키는 항상 이동과 가드에 쓰입니다.",
    pressKey: "키를 누르세요…",
    reset: "기본값으로",
    reserved: "메뉴나 코치가 쓰는 키입니다. 다른 키를 골라 주세요.",
    gamepad:
      "게임패드: 스틱이나 십자키로 이동, 숄더 버튼으로 가드, 오른쪽 네 버튼으로 공격합니다. Start는 코치의 제안 선택, Select는 건너뛰기입니다.",
    sound: "소리",
    soundOn: "효과음 켜기",
  },
);
