package export

import (
	"encoding/json"

	pb "github.com/matchd/matchd/proto/matchd/v1"
)

// These types are brackets-viewer's. Its ids start at 0, so none of them may be left out when it is zero.
type viewerFile struct {
	Stages       []viewerStage       `json:"stages"`
	Participants []viewerParticipant `json:"participants"`
	Matches      []viewerMatch       `json:"matches"`
	MatchGames   [0]struct{}         `json:"matchGames"`
}

type viewerStage struct {
	ID           int            `json:"id"`
	TournamentID int            `json:"tournament_id"`
	Name         string         `json:"name"`
	Type         string         `json:"type"`
	Number       int            `json:"number"`
	Settings     map[string]any `json:"settings"`
}

type viewerParticipant struct {
	ID           uint32 `json:"id"`
	TournamentID int    `json:"tournament_id"`
	Name         string `json:"name"`
}

type viewerMatch struct {
	ID      uint32 `json:"id"`
	StageID int    `json:"stage_id"`
	GroupID int    `json:"group_id"`
	RoundID uint32 `json:"round_id"`
	// Number counts within the round.
	Number     int          `json:"number"`
	ChildCount int          `json:"child_count"`
	Status     viewerStatus `json:"status"`
	// Nil is a bye.
	Opponent1 *viewerOpponent `json:"opponent1"`
	Opponent2 *viewerOpponent `json:"opponent2"`
}

type viewerOpponent struct {
	// Nil is undecided.
	ID       *uint32 `json:"id"`
	Position uint32  `json:"position,omitempty"`
	Score    *uint32 `json:"score,omitempty"`
	Result   string  `json:"result,omitempty"`
	Forfeit  bool    `json:"forfeit,omitempty"`
}

type viewerStatus int

const (
	locked viewerStatus = iota
	waiting
	ready
	running
	completed
)

// BracketsViewer is the JSON that the brackets-viewer package renders.
func BracketsViewer(t *pb.Tournament) ([]byte, error) {
	file := viewerFile{
		Participants: []viewerParticipant{},
		Stages: []viewerStage{{
			Name: t.GetSettings().GetName(), Type: "single_elimination", Number: 1,
			Settings: map[string]any{"size": t.GetSettings().GetSize(), "consolationFinal": false, "matchesChildCount": 0},
		}},
	}
	for _, en := range t.GetEntrants() {
		file.Participants = append(file.Participants, viewerParticipant{ID: en.GetSeed() - 1, Name: en.GetName()})
	}
	inRound := map[uint32]int{}
	for _, m := range t.GetBracket().GetMatches() {
		inRound[m.GetRound()]++
		file.Matches = append(file.Matches, viewerMatch{
			ID: m.GetNumber() - 1, RoundID: m.GetRound() - 1, Number: inRound[m.GetRound()], Status: statusOf(m),
			Opponent1: opponentOf(m, m.GetSides()[0]), Opponent2: opponentOf(m, m.GetSides()[1]),
		})
	}
	content, err := json.Marshal(file)
	return append(content, '\n'), err
}

func statusOf(m *pb.BracketMatch) viewerStatus {
	upper, lower := m.GetSides()[0], m.GetSides()[1]
	switch state := m.GetState(); {
	case upper.GetBye(), lower.GetBye(), upper.GetSeed() == 0 && lower.GetSeed() == 0:
		return locked
	case state == pb.MatchState_MATCH_STATE_WAITING:
		return waiting
	case state == pb.MatchState_MATCH_STATE_DECIDED:
		return completed
	case state == pb.MatchState_MATCH_STATE_PLAYING, len(m.GetGames()) > 0:
		return running
	default:
		return ready
	}
}

func opponentOf(m *pb.BracketMatch, side *pb.BracketSide) *viewerOpponent {
	switch {
	case side.GetBye():
		return nil
	case side.GetSeed() == 0:
		return &viewerOpponent{}
	}
	opponent := &viewerOpponent{ID: new(side.GetSeed() - 1)}
	if m.GetRound() == 1 {
		opponent.Position = side.GetSeed()
	}
	how := m.GetDecision()
	unplayed := how == pb.Decision_DECISION_FORFEIT || how == pb.Decision_DECISION_WALKOVER || how == pb.Decision_DECISION_BYE
	if !unplayed && statusOf(m) >= running {
		opponent.Score = new(side.GetWins())
	}
	switch {
	case how == pb.Decision_DECISION_UNSPECIFIED:
	case side.GetSeed() == m.GetWinnerSeed():
		opponent.Result = "win"
	case unplayed:
		opponent.Forfeit = true
	default:
		opponent.Result = "loss"
	}
	return opponent
}
