package main

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/matchd/matchd/client"
	"github.com/matchd/matchd/internal/store/storetest"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/proto/matchd/v1/matchdv1connect"
)

const organiserKey = "the-admin-key"

var everyDuel = flag.Bool("every-duel", false, "have bots play a duel bracket's first two rounds too, which is slow")

type shownTournament struct {
	ID, State string
	Champion  *string
	Entrants  []any
}

func tournamentCommand(t *testing.T, p *process, args ...string) (shown shownTournament) {
	t.Helper()
	matchdJSON(t, &shown, slices.Concat([]string{"tournament"}, args, []string{"--server", p.URL, "--admin-key", organiserKey})...)
	return shown
}

func TestTournamentsSurviveAKillInTheSemiFinals(t *testing.T) {
	for name, storeFlags := range map[string]func(*testing.T) []string{
		"bbolt": func(*testing.T) []string { return nil },
		"redis": func(t *testing.T) []string { return []string{"--redis", storetest.RedisURL(t)} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := append(storeFlags(t), "--data", t.TempDir(), "--admin-key", organiserKey, "--time-scale", "60")
			p := serve(t, flags...)
			player, err := client.Connect(t.Context(), p.URL, client.Options{})
			require.NoError(t, err)
			defer player.Close()
			bp := func() uint32 {
				got, err := player.Profile.GetProfile(t.Context(), &pb.GetProfileRequest{})
				require.NoError(t, err)
				return got.GetProfile().GetBp()
			}
			before := bp()

			// Bots win no prizes, so a third event has a person, who is paid for ninth place.
			list := filepath.Join(t.TempDir(), "entrants.csv")
			require.NoError(t, os.WriteFile(list, []byte("name,player_id\nFox,"+player.Player().GetId()), 0o600))
			var ids []string
			for _, extra := range [][]string{
				{"--game", "duel"}, {"--game", "battle"}, {"--game", "battle", "--entrants", list, "--deadline", "10s", "--prize", "9:70"},
			} {
				created := tournamentCommand(t, p, append([]string{"create", "--size", "16", "--fill-bots"}, extra...)...)
				require.Len(t, created.Entrants, 16)
				ids = append(ids, created.ID)
			}
			admin := organiserOf(t, p)
			for i, id := range ids {
				admin.do(id, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Start{Start: true}})
				admin.do(id, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Hold{Hold: semiFinal}})
				if i == 0 && !*everyDuel {
					admin.awardEarlyRounds(id)
				}
			}
			for _, id := range ids {
				admin.awaitSemiFinal(id, pb.MatchState_MATCH_STATE_CALLED)
			}
			// The kill finds the duel's room running, and the battles' rooms open or on their way.
			release := &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Release{Release: semiFinal}}
			admin.do(ids[0], release)
			roomID := admin.awaitSemiFinal(ids[0], pb.MatchState_MATCH_STATE_PLAYING).GetRoomId()
			require.Eventually(t, func() bool {
				_, err := player.Join(t.Context(), roomID, client.Handlers{}) // Only a room that exists refuses so.
				return pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_NOT_SEATED || pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_ROOM_ENDED
			}, time.Minute, 100*time.Millisecond)
			admin.do(ids[1], release)
			admin.do(ids[2], release)
			p.kill()

			p = serve(t, append(flags, "--listen", p.Listen)...)
			for _, id := range ids {
				require.NotNil(t, tournamentCommand(t, p, "show", id, "--watch").Champion)
			}
			assert.Equal(t, "confirmed", tournamentCommand(t, p, "confirm", ids[2]).State)
			assert.Equal(t, before+70, bp())
		})
	}
}

const semiFinal = 13

// An organiser makes calls where a command's start-up would let the bracket run on.
type organiser struct {
	t     *testing.T
	calls matchdv1connect.TournamentServiceClient
}

func organiserOf(t *testing.T, p *process) organiser {
	return organiser{t, matchdv1connect.NewTournamentServiceClient(http.DefaultClient, p.URL)}
}

func (o organiser) do(id string, request *pb.OrganiseRequest) {
	ctx, call := connect.NewClientContext(o.t.Context())
	call.RequestHeader().Set("Authorization", "Bearer "+organiserKey)
	request.TournamentId = id
	_, err := o.calls.Organise(ctx, request)
	require.NoError(o.t, err)
}

// awardEarlyRounds gives each match before the semi-finals to its upper side. A bot's id is its seed.
func (o organiser) awardEarlyRounds(id string) {
	o.do(id, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Pause{Pause: true}})
	for i, winner := range []uint32{1, 8, 4, 5, 2, 7, 3, 6, 1, 4, 2, 3} {
		o.do(id, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_SetResult{SetResult: &pb.SetMatchResult{Match: uint32(i + 1), WinnerId: winner}}})
	}
	o.do(id, &pb.OrganiseRequest{Action: &pb.OrganiseRequest_Resume{Resume: true}})
}

func (o organiser) awaitSemiFinal(id string, state pb.MatchState) (m *pb.BracketMatch) {
	require.Eventually(o.t, func() bool {
		got, err := o.calls.GetTournament(o.t.Context(), &pb.GetTournamentRequest{TournamentId: id})
		if err == nil {
			m = got.GetTournament().GetBracket().GetMatches()[semiFinal-1]
		}
		return m.GetState() == state
	}, 90*time.Second, 20*time.Millisecond)
	return m
}
