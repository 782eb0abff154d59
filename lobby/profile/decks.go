package profile

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/matchd/matchd/internal/records"
	pb "github.com/matchd/matchd/proto/matchd/v1"
)

const maxDecks = 3

// deckIndex finds a deck by its name as people type it, or returns -1.
func deckIndex(p *records.Profile, name string) int {
	name = norm.NFC.String(strings.TrimSpace(name))
	return slices.IndexFunc(p.GetDecks(), func(d *pb.Deck) bool { return strings.EqualFold(d.GetName(), name) })
}

func errNoDeck(p *records.Profile, name string) error {
	var names []string
	for _, deck := range p.GetDecks() {
		names = append(names, deck.GetName())
	}
	return pb.Errorf(pb.ErrorCode_ERROR_CODE_NOT_FOUND, "you have no deck named %.40q; yours are %q", name, names)
}

// SaveDeck adds or replaces a deck, whose name the caller has checked.
func SaveDeck(p *records.Profile, request *pb.SaveDeckRequest) error {
	deck := request.GetDeck()
	if _, known := pb.BattleStrategy_name[int32(deck.GetStrategy())]; !known {
		return invalid("%d is not a strategy", deck.GetStrategy())
	}
	if _, err := Owned(p, deck.GetCreatureId()); err != nil {
		return err
	}
	at := deckIndex(p, deck.GetName())
	switch old := deckIndex(p, request.GetReplaces()); {
	case old >= 0 && at >= 0 && old != at:
		return invalid("another deck is already named %q", deck.GetName())
	case old >= 0:
		at = old
	case at >= 0: // With an old name that is gone, this is a rename sent twice.
	case request.GetReplaces() != "":
		return errNoDeck(p, request.GetReplaces())
	case len(p.GetDecks()) >= maxDecks:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_DECKS_FULL, "a player keeps %d decks; replace or delete one", maxDecks)
	default:
		at, p.Decks = len(p.GetDecks()), append(p.Decks, &pb.Deck{})
	}
	oldName := p.GetDecks()[at].GetName()
	p.Decks[at] = &pb.Deck{Name: deck.GetName(), CreatureId: deck.GetCreatureId(), Strategy: deck.GetStrategy()}
	if request.GetMakeDefault() || p.GetDefaultDeck() == oldName {
		p.DefaultDeck = deck.GetName()
	}
	if request.GetMakeDefence() || p.GetDefenceDeck() == oldName {
		p.DefenceDeck = deck.GetName()
	}
	return nil
}

// DeleteDeck takes out any deck but the last.
func DeleteDeck(p *records.Profile, name string) error {
	at := deckIndex(p, name)
	switch {
	case at < 0:
		return errNoDeck(p, name)
	case len(p.GetDecks()) == 1:
		return pb.Errorf(pb.ErrorCode_ERROR_CODE_IN_USE, "the last deck cannot be deleted: it meets attacks")
	}
	p.Decks = slices.Delete(p.Decks, at, at+1)
	for _, role := range []*string{&p.DefaultDeck, &p.DefenceDeck} {
		if deckIndex(p, *role) < 0 {
			*role = p.GetDecks()[0].GetName()
		}
	}
	return nil
}

// deckNamed takes an empty name for the default deck.
func deckNamed(p *records.Profile, name string) (*pb.Deck, error) {
	at := deckIndex(p, cmp.Or(strings.TrimSpace(name), p.GetDefaultDeck()))
	if at < 0 {
		return nil, errNoDeck(p, name)
	}
	return p.GetDecks()[at], nil
}
