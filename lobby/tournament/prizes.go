package tournament

import "context"

// payIfDue pays a confirmed event's prizes, and returns the event as it then is. The standings were
// frozen by an earlier write and each payment has the event's id as its key, so any node may do this,
// any number of times. A failure is left to the next sweep.
func (ts *Tournaments) payIfDue(ctx context.Context, e *event) *event {
	if at := e.paysAtMs(); at == 0 || e.nowMs < at {
		return e
	}
	for i, seed := range e.GetBracket().GetSeeds() {
		playerID := e.Entries[i].GetEntrant().GetPlayerId()
		for _, prize := range e.GetSettings().GetPrizes() {
			if playerID == "" || prize.GetPlace() != seed.GetPlace() {
				continue
			}
			if err := ts.config.Profiles.Pay(ctx, playerID, "tournament:"+e.GetId(), prize.GetBp(), prize.GetTickets()); err != nil {
				ts.warn(e.GetId(), err)
				return e
			}
		}
	}
	paid, err := ts.update(ctx, e.GetId(), func(e *event) error {
		e.Paid = true
		return nil
	})
	if ts.warn(e.GetId(), err); err != nil {
		return e
	}
	return paid
}
