/** The causes of the refusals that the page can meet. A test checks each against the server's source. */
export const refusals: Record<string, string> = {
  "the name is blank": "이름이 비어 있습니다.",
  "the name has # characters, and the limit is #": "이름이 $1자입니다. $2자까지 쓸 수 있습니다.",
  "the name has a control character, *": "이름에 제어 문자($1)가 있습니다.",
  "another deck is already named *": "$1 이름의 덱이 이미 있습니다.",
  "a player keeps # decks; replace or delete one": "덱은 $1개까지입니다. 하나를 고치거나 삭제해 주세요.",
  "the last deck cannot be deleted: it meets attacks": "마지막 덱은 방어에 쓰이므로 삭제할 수 없습니다.",
  "@ is in the deck *": "$1: $2 덱에 들어 있습니다.",
  "you cannot attack your own defence deck": "자신의 방어 덱은 공격할 수 없습니다.",
  "an expedition is under way; finish it or abandon it first": "진행 중인 원정을 먼저 끝내거나 포기해 주세요.",
  "the run is at battle #, not #": "원정이 이미 $1번째 전투에 와 있습니다.",
  "this is your own invite: give its code to a friend": "내가 만든 초대입니다. 친구에게 보내 주세요.",
  "only a guest has a recovery code; a studio's player signs in with the studio":
    "복구 코드는 게스트 계정에만 있습니다.",
  "the entrant list has no names": "명단에 이름이 없습니다.",
  "the entrant list is over the limit of # KiB": "명단이 $1 KiB를 넘습니다.",
  "the entrant list is a workbook: @": "명단이 통합 문서 파일입니다. $1",
  "the entrant list cannot be decoded: @": "명단을 읽을 수 없습니다. $1",
  "paste the cells, or save the sheet as CSV UTF-8": "셀을 붙여 넣거나 CSV UTF-8로 저장해 주세요.",
  "row # is not UTF-8 text: @": "$1행이 UTF-8 텍스트가 아닙니다. $2",
  "row # opens a quote that is never closed": "$1행의 따옴표가 닫히지 않았습니다.",
  "row # has no name": "$1행에 이름이 없습니다.",
  "row # has more cells than the header; put quotes around a name that has a comma":
    "$1행의 칸이 머리글보다 많습니다. 쉼표가 든 이름은 따옴표로 감싸 주세요.",
  "row #: @": "$1행: $2",
  "two columns are headed *": "머리글이 $1인 열이 둘입니다.",
  "the seed * is not a whole number from 1 up": "시드는 1 이상의 정수여야 합니다: $1",
  "seed # is beyond the tournament's # seats": "$2명 규모에는 $1번 시드가 없습니다.",
  "no seat is left for *: the list has # names, and the tournament has # free seats":
    "$1 님의 자리가 없습니다. 명단은 $2명인데 빈자리는 $3개입니다.",
  "@ is already taken, by the entrant *": "$1: 참가자 $2 님이 이미 쓰고 있습니다.",
  "@ is repeated from row #": "$1: $2행과 겹칩니다.",
  'the name "*"': '이름 "$1"',
  "the player_id *": "player_id $1",
  "seed #": "$1번 시드",
  "* is not a player's id": "플레이어 ID가 아닙니다: $1",
  "you have # open tournaments, which is the limit: confirm or cancel one":
    "열어 둔 토너먼트가 한도인 $1개입니다. 하나를 확정하거나 취소해 주세요.",
  "the start, *, must be within the next # days": "시작 시각은 지금부터 $2일 안이어야 합니다.",
  "a tournament needs 2 entrants, and only # of # have checked in":
    "2명 이상이어야 하는데 $2명 중 $1명만 체크인했습니다.",
  "a tournament needs 2 entrants, and this one has #: import a list, or fill it with bots":
    "2명 이상이어야 하는데 $1명뿐입니다. 명단을 추가하거나 봇으로 채워 주세요.",
  "this tournament is by invitation: ask its organiser for a join link":
    "초대 전용입니다. 주최자에게 참가 링크를 요청하세요.",
  "all # seats are taken": "$1자리가 모두 찼습니다.",
  "you are already entered, as *": "이미 $1 이름으로 참가했습니다.",
  "you are not entered in this tournament": "이 토너먼트의 참가자가 아닙니다.",
  "you have no match left in this tournament": "이 토너먼트에 남은 경기가 없습니다.",
  "your next opponent is not decided yet": "다음 상대가 아직 정해지지 않았습니다.",
  "only this tournament's organisers or the admin may do that": "주최자나 관리자만 할 수 있습니다.",
  "the tournament was cancelled": "취소된 토너먼트입니다.",
  "the tournament has already started": "토너먼트가 이미 시작되었습니다.",
  "the tournament has not started": "토너먼트가 아직 시작되지 않았습니다.",
  "the standings are confirmed, and nothing can change now": "순위가 확정되어 더는 바꿀 수 없습니다.",
  "the final is not decided yet": "결승이 아직 끝나지 않았습니다.",
  "the substitute needs a name": "대신 출전할 사람의 이름이 필요합니다.",
  "* is already entered": "$1 님은 이미 참가 중입니다.",
  "match # is already decided": "$1번 경기는 이미 끝났습니다.",
  "match # is already decided; restart it to call its players again":
    "$1번 경기는 이미 끝났습니다. 다시 호출하려면 재경기를 하세요.",
  "match # is not waiting for a player, so it has no deadline": "$1번 경기는 호출 중이 아니어서 제한 시간이 없습니다.",
  "match # does not have both its players yet": "$1번 경기의 두 선수가 아직 정해지지 않았습니다.",
  "match # is a bye": "$1번 경기는 부전승입니다.",
  "match # follows from match # and has started: reset what follows, to wipe it":
    "$2번 경기에서 이어지는 $1번 경기가 이미 시작되었습니다. 이어지는 경기도 초기화해야 합니다.",
  "seed # has no match left to withdraw from": "$1번 시드는 기권할 경기가 없습니다.",
  "seed # has played in match #, and cannot be substituted unless it is restarted":
    "$1번 시드는 $2번 경기를 치렀습니다. 재경기를 해야 교체할 수 있습니다.",
  "seed # has no match left for a substitute to play: restart their last one first":
    "$1번 시드는 남은 경기가 없습니다. 먼저 마지막 경기를 재경기로 돌리세요.",
  "seed # is disqualified; restart the match to bring them back":
    "$1번 시드는 실격되었습니다. 되돌리려면 재경기를 하세요.",
};
