package profile

import (
	"context"
	"crypto/rand"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
	"github.com/matchd/matchd/sim/creature"
)

const (
	// ticketPriceBP is about three wins.
	ticketPriceBP    = 500
	maxTicketsBought = 100
	// maxFunds is where a balance stops, well inside any client's integers.
	maxFunds = 2_000_000_000
)

func addFunds(a, b uint32) uint32 { return uint32(min(uint64(a)+uint64(b), maxFunds)) }

// Credit adds to a profile's funds.
func Credit(p *records.Profile, bp, tickets uint32) {
	p.Bp, p.Tickets = addFunds(p.GetBp(), bp), addFunds(p.GetTickets(), tickets)
}

// Earn credits what play has won, which unlike a studio's grant is part of the player's record.
func Earn(p *records.Profile, bp, tickets uint32) {
	Credit(p, bp, tickets)
	p.Record.BpEarned = addFunds(p.GetRecord().GetBpEarned(), bp)
}

// Pay gives a prize once under a key, such as "tournament:<id>". Call it until it succeeds. An id with
// no profile, such as a bot's or a deleted account's, is paid nothing, and that is no error.
func (ps *Profiles) Pay(ctx context.Context, playerID, key string, bp, tickets uint32) error {
	_, _, err := ps.Once(ctx, playerID, Key{Name: "prize:" + key}, func(p *records.Profile, _ *records.Receipt) error {
		Earn(p, bp, tickets)
		return nil
	})
	if pb.CodeOf(err) == pb.ErrorCode_ERROR_CODE_NOT_FOUND {
		return nil
	}
	return err
}

// BuyTickets turns BP into tickets.
func BuyTickets(p *records.Profile, count uint32) error {
	if count < 1 || count > maxTicketsBought {
		return invalid("buy from 1 to %d tickets at a time, not %d", maxTicketsBought, count)
	}
	price := count * ticketPriceBP
	if p.GetBp() < price {
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_ENOUGH_BP, "that costs %d BP, and you have %d", price, p.GetBp())
	}
	p.Bp -= price
	Credit(p, 0, count)
	return nil
}

// OpenBox turns a ticket into a random creature.
func (ps *Profiles) OpenBox(p *records.Profile) (*records.Creature, error) {
	if p.GetTickets() == 0 {
		return nil, pb.Errorf(pb.ErrorCode_ERROR_CODE_NO_TICKET, "a box needs a ticket, which costs %d BP", ticketPriceBP)
	}
	if err := CheckSpace(p); err != nil {
		return nil, err
	}
	var seed battle.Seed
	_, _ = rand.Read(seed[:]) // It never fails.
	p.Tickets--
	return collect(p, Stored(creature.FromBox(ps.catalog, seed))), nil
}
