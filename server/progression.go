package server

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/matchd/matchd/games/battle"
	"github.com/matchd/matchd/internal/account"
	"github.com/matchd/matchd/internal/api"
	"github.com/matchd/matchd/internal/periodic"
	"github.com/matchd/matchd/internal/settle"
	"github.com/matchd/matchd/internal/store"
	"github.com/matchd/matchd/lobby/expedition"
	"github.com/matchd/matchd/lobby/mode"
	"github.com/matchd/matchd/lobby/profile"
	"github.com/matchd/matchd/lobby/ranking"
	"github.com/matchd/matchd/lobby/season"
	"github.com/matchd/matchd/lobby/seating"
)

// tidyEvery is how soon a season that ends by its date is paid.
const tidyEvery = 10 * time.Second

// A progression is all that players keep between matches.
type progression struct {
	api.Progression
	settler settle.Settler
	log     *zap.Logger
}

func (s *Server) newProgression(config Config, seats *seating.Seating) progression {
	calendar := season.New(s.store, time.Duration(config.SeasonDays)*24*time.Hour)
	profiles := profile.New(s.store, calendar, config.Catalog, battle.EncodeSide)
	profiles.AddLadders(s.node.Games())
	boards := ranking.New(s.store, profiles, calendar)
	seats.OutfitWith(profiles.Outfit)
	modes := mode.New(mode.Services{
		Store: s.store, Profiles: profiles, Calendar: calendar, Seating: seats, Rooms: s.node,
		Catalog: config.Catalog, Story: config.Story, Events: config.Events,
	})
	runs := expedition.New(expedition.Services{
		Store: s.store, Profiles: profiles, Modes: modes, Rooms: s.node, Catalog: config.Catalog, Content: config.Expedition,
	})
	return progression{
		Progression: api.Progression{
			Accounts: account.New(s.store, s.auth, profiles, boards, runs), Profiles: profiles, Calendar: calendar, Boards: boards,
			Modes: modes, Expeditions: runs,
		},
		settler: settle.Settler{Profiles: profiles, Boards: boards, Calendar: calendar, Notices: s.store},
		log:     config.Log,
	}
}

// tidy finishes closing seasons and erasing accounts, until ctx ends. Every node does.
func (p progression) tidy(ctx context.Context) {
	periodic.Run(ctx, tidyEvery, func() {
		err := errors.Join(p.Boards.Tidy(ctx), p.Accounts.Tidy(ctx))
		if err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) {
			p.log.Warn("a season is not paid, or an account not erased, yet", zap.Error(err))
		}
	})
}
