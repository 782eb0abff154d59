package simbattle

import (
	"io"
	"strings"

	game "github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/internal/commands/battlelog"
	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/lockstep"
	"github.com/matchd/matchd/sim/battle"
)

type account struct {
	Winner *uint32 `json:"winner"`
	Ending string  `json:"ending"`
	Turns  uint32  `json:"turns"`
	HP     []int64 `json:"hp"`
	Events []event `json:"events"`
}

type event struct {
	Turn     uint32 `json:"turn"`
	Side     uint32 `json:"side"`
	Kind     string `json:"kind"`
	Skill    string `json:"skill,omitempty"`
	Status   string `json:"status,omitempty"`
	Target   uint32 `json:"target"`
	Amount   int64  `json:"amount"`
	Turns    int64  `json:"turns"`
	Crit     bool   `json:"crit"`
	Dodged   bool   `json:"dodged"`
	Blocked  bool   `json:"blocked"`
	HPBefore int64  `json:"hp_before"`
	HPAfter  int64  `json:"hp_after"`
}

func reportOne(out *console.Console, catalog *battle.Catalog, sides [2]battle.Side, seed uint64) error {
	log, err := play(catalog, sides, seed)
	if err != nil {
		return err
	}
	return out.Report(accountOf(log), func(w io.Writer) { log.Print(w, out) })
}

// play runs the battle as a room would, so that the log is what a spectator gets.
func play(catalog *battle.Catalog, sides [2]battle.Side, seed uint64) (battlelog.Log, error) {
	match, err := game.New(catalog).Start(lockstep.Setup{
		Seed:  lockstep.Seed(battle.NumberedSeed(seed, 0)),
		Seats: [][]byte{game.EncodeSide(sides[0]), game.EncodeSide(sides[1])},
	})
	if err != nil {
		return battlelog.Log{}, err
	}
	var (
		events []byte
		result *lockstep.Result
	)
	for result == nil {
		result = match.Step(make([]lockstep.Input, len(sides))).Result
		events = match.AppendEvents(events, lockstep.Spectators)
	}
	return battlelog.Decode(match.AppendIntro(nil, lockstep.Spectators), events, result.Detail)
}

func accountOf(log battlelog.Log) account {
	a := account{
		Winner: log.Result.Winner, Turns: log.Result.GetTurns(),
		Ending: word(log.Result.GetEnding().String(), "BATTLE_ENDING_"),
	}
	for _, side := range log.Result.GetSides() {
		a.HP = append(a.HP, side.GetHp())
	}
	for _, e := range log.Events.GetEvents() {
		a.Events = append(a.Events, event{
			Turn: e.GetTurn(), Side: e.GetSide(), Kind: word(e.GetKind().String(), "BATTLE_EVENT_KIND_"),
			Skill: log.Skill(e).GetId(), Status: e.GetStatus(), Target: e.GetTarget(),
			Amount: e.GetAmount(), Turns: e.GetTurns(), Crit: e.GetCrit(), Dodged: e.GetDodged(), Blocked: e.GetBlocked(),
			HPBefore: e.GetHpBefore(), HPAfter: e.GetHpAfter(),
		})
	}
	return a
}

func word(enumName, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(enumName, prefix))
}
