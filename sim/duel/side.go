package duel

import "math/bits"

// An Action is what a fighter does on a frame.
type Action uint8

// The actions. From Attacking on, they last for several frames.
const (
	Idle Action = iota + 1
	WalkingForward
	WalkingBack
	Guarding
	Attacking
	HitStun
	GuardStun
)

// A Pose is what anyone can see a fighter doing.
type Pose struct {
	Action Action
	// Attack is set while attacking.
	Attack Attack
	// Frame counts an attack's frames from 1.
	Frame uint8
	// BusyFrames is how many more frames the attack or stun lasts. At zero, the next frame is free.
	BusyFrames uint8
}

// Started returns the attack that began on this very frame, if any.
func (p Pose) Started() Attack {
	if p.Frame != 1 {
		return 0
	}
	return p.Attack
}

// A Side is one fighter's state after a frame. Side 0 is on the left.
type Side struct {
	Pose
	Position Distance
	Health   int

	held Buttons
	// connected is set once the attack has made its one contact.
	connected bool
	// buffered is the latest press, which can still start on the next bufferFrames frames.
	buffered     Attack
	bufferFrames uint8
}

// act takes a frame's buttons and settles the pose.
func (s *Side) act(fighter *Fighter, buttons Buttons) {
	if pressed := (buttons &^ s.held) / ButtonJab; pressed != 0 {
		s.buffered, s.bufferFrames = Jab+Attack(bits.TrailingZeros8(uint8(pressed))), BufferFrames+1
	}
	s.held = buttons

	if s.BusyFrames == 0 {
		s.Pose, s.connected = s.choose(fighter), false
		s.buffered, s.bufferFrames = 0, 0
		return
	}
	s.BusyFrames--
	if s.Action == Attacking {
		s.Frame++
	}
	if s.bufferFrames > 1 {
		s.bufferFrames--
	} else {
		s.buffered, s.bufferFrames = 0, 0
	}
}

// choose is a free fighter's pose: attack over guard over walking.
func (s *Side) choose(fighter *Fighter) Pose {
	switch walk := s.held & (ButtonForward | ButtonBack); {
	case s.buffered != 0:
		return Pose{Action: Attacking, Attack: s.buffered, Frame: 1, BusyFrames: uint8(fighter.Move(s.buffered).Frames() - 1)}
	case s.held&ButtonGuard != 0:
		return Pose{Action: Guarding}
	case walk == ButtonForward:
		return Pose{Action: WalkingForward}
	case walk == ButtonBack:
		return Pose{Action: WalkingBack}
	default:
		return Pose{Action: Idle}
	}
}

// struck returns the outcome of a contact with this side.
func (s *Side) struck(fighter *Fighter) Outcome {
	switch {
	case s.Action == Guarding || s.Action == GuardStun:
		return Guarded
	case s.Action != Attacking:
		return Hit
	case int(s.BusyFrames) < fighter.Move(s.Attack).Recovery:
		return Punish
	default:
		return Counter
	}
}

// suffer applies a contact, which cancels any move, and returns its damage and its push.
func (s *Side) suffer(move *Move, outcome Outcome) (damage int, push Distance) {
	s.Pose, damage, push = Pose{Action: HitStun, BusyFrames: uint8(move.HitStun)}, move.Damage, HitPush
	if outcome == Guarded {
		s.Pose, damage, push = Pose{Action: GuardStun, BusyFrames: uint8(move.GuardStun)}, move.Chip, GuardPush
	}
	s.Health, s.connected = max(s.Health-damage, 0), false
	return damage, push
}
