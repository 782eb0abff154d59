package duel

// A Band is a distance measured against one attack's reach.
type Band uint8

// The bands: under 0.4 of the reach, under 0.8, up to all of it, and beyond.
const (
	BandClose Band = iota + 1
	BandMid
	BandTip
	BandOut
)

func (b Band) String() string { return word(b, "close", "mid", "tip", "out") }

// BandOf places a distance against a reach.
func BandOf(distance, reach Distance) Band {
	switch {
	case 10*distance < 4*reach:
		return BandClose
	case 10*distance < 8*reach:
		return BandMid
	case distance <= reach:
		return BandTip
	default:
		return BandOut
	}
}

// A Window puts the defender's lead after a guard into words.
type Window uint8

// The windows: a negative lead, 0-3 frames, 4-8, and 9 or more.
const (
	WindowOpponentFirst Window = iota + 1
	WindowNarrow
	WindowShort
	WindowLong
)

func (w Window) String() string { return word(w, "opponent_first", "narrow", "short", "long") }

// WindowOf names a lead.
func WindowOf(lead int) Window {
	switch {
	case lead < 0:
		return WindowOpponentFirst
	case lead <= 3:
		return WindowNarrow
	case lead <= 8:
		return WindowShort
	default:
		return WindowLong
	}
}

// An Outcome is how an attack ended. Zero is none.
type Outcome uint8

// The outcomes. A counter catches the target in startup or active frames, and a punish in recovery.
const (
	Whiff Outcome = iota + 1
	Guarded
	Hit
	Counter
	Punish
)

func (o Outcome) String() string { return word(o, "whiff", "guarded", "hit", "counter", "punish") }

// Landed reports a contact that was not guarded.
func (o Outcome) Landed() bool { return o >= Hit }

// An Event is an attack connecting or whiffing. One with no outcome is no event.
type Event struct {
	Outcome Outcome
	Attack  Attack
	// Band places Distance against the attack's reach.
	Band Band
	// Punishes holds, after a guard, the buttons of the defender's attacks that are sure to land.
	Punishes Buttons
	// Distance is taken after the frame's steps and before any push.
	Distance Distance
	// Damage is the move's damage or chip, even where less health was left.
	Damage int
	// Lead is, after a guard, how many frames before the attacker the defender is free.
	Lead int
}

// Window names the lead of a guarded attack, and is zero for any other.
func (e *Event) Window() Window {
	if e.Outcome != Guarded {
		return 0
	}
	return WindowOf(e.Lead)
}

// punishes returns the attacks that both start up within a lead and reach across a distance.
func (f *Fighter) punishes(lead int, distance Distance) (buttons Buttons) {
	for attack := Jab; attack <= Sweep; attack++ {
		if move := f.Move(attack); move.Startup <= lead && move.Reach >= distance {
			buttons |= attack.Button()
		}
	}
	return buttons
}
