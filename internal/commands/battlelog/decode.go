package battlelog

import (
	"errors"

	"google.golang.org/protobuf/proto"

	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
)

// Decode reads a match's intro, the events of all its ticks joined, and its result's detail.
func Decode(intro, events, result []byte) (Log, error) {
	l := Log{&matchdv1.BattleIntro{}, &matchdv1.BattleEvents{}, &matchdv1.BattleResult{}}
	return l, errors.Join(proto.Unmarshal(intro, l.Intro), proto.Unmarshal(events, l.Events), proto.Unmarshal(result, l.Result))
}
