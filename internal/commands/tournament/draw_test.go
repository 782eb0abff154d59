package tournament

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/internal/commands/console"
	"github.com/matchd/matchd/lobby/bracket"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

func TestWideNamesKeepTheLinesStraight(t *testing.T) {
	b := bracket.New(bracket.Rules{Size: 4, BestOf: []uint32{1, 3}, CallMs: 300_000}, []*pb.BracketSeed{{}, {}, {}}, 1)
	require.NoError(t, b.Ready(3))
	var page strings.Builder
	drawBracket(&page, &console.Console{}, &pb.Tournament{
		Bracket: b.Bracket, AsOfMs: 1,
		Entrants: []*pb.TournamentEntrant{{Name: "김민준"}, {Name: "아주아주긴한국어이름"}, {Name: "Zoë"}},
	})
	assert.Equal(t, `Semi-finals           Final Bo3
 1 김민준           ┐
   #1 bye           ├  1 김민준           ┐
   (bye)            ┘                     │
                         #3               │
 2 아주아주긴한…    ┐                     │
   #2 called 5:00   ├    ...              ┘
 3 Zoë            ✓ ┘
`, page.String())
}
