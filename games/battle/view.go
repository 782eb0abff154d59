package battle

import (
	"github.com/matchd/matchd/lockstep"
	matchdv1 "github.com/matchd/matchd/proto/matchd/v1"
	"github.com/matchd/matchd/sim/battle"
)

func (m *match) AppendIntro(dst []byte, _ lockstep.Audience) []byte {
	return appendMessage(dst, &matchdv1.BattleIntro{
		Sides:     []*matchdv1.BattleSide{sideMessage(m.sides[0]), sideMessage(m.sides[1])},
		Threshold: m.battle.Threshold(), MaxTurns: battle.MaxTurns,
	})
}

func (m *match) AppendView(dst []byte, audience lockstep.Audience) []byte {
	message := &matchdv1.BattleView{Turn: uint32(m.battle.Turn())}
	for seat := range m.sides {
		view := m.battle.View(seat)
		message.Sides = append(message.Sides, creatureMessage(&m.sides[seat], &view))
		if audience == lockstep.Audience(seat) {
			message.Command = commandMessage(view.Command)
		}
	}
	if m.battle.Over() {
		message.Result = m.result()
	}
	return appendMessage(dst, message)
}

func creatureMessage(side *battle.Side, view *battle.View) *matchdv1.BattleCreature {
	message := &matchdv1.BattleCreature{
		Hp: view.HP, MaxHp: view.MaxHP, Atk: view.ATK, Ms: view.CurrentMS,
		Gauge: view.Gauge, GaugeRate: view.GaugeRate, RageBp: view.Rage, Combo: view.Combo,
		AtkModifierBp: view.ATKModifier, DefModifierBp: view.DefModifier,
	}
	for i, skill := range side.Skills {
		if skill == nil {
			continue
		}
		state := &matchdv1.BattleSkillState{Slot: uint32(skill.Slot), Ready: view.Ready[i], Spent: view.Spent[i]}
		if !state.GetSpent() {
			state.Cooldown = view.Cooldowns[i]
		}
		message.Skills = append(message.Skills, state)
	}
	for i, weapon := range side.Weapons {
		if left := view.WeaponCooldowns[i]; weapon != nil {
			state := &matchdv1.BattleSkillState{Slot: uint32(battle.FirstWeaponSlot + i), Cooldown: left, Ready: left == 0}
			message.Weapons = append(message.Weapons, state)
		}
	}
	for _, s := range view.Statuses {
		message.Statuses = append(message.Statuses, &matchdv1.BattleStatus{
			Status: s.Kind.String(), Debuff: s.Kind.Debuff(), Value: s.Value, Turns: s.Turns, Tally: s.Tally,
		})
	}
	return message
}

func commandMessage(command battle.Command) *matchdv1.BattleCommand {
	switch command {
	case battle.NoCommand:
		return nil
	case battle.Hold:
		return &matchdv1.BattleCommand{Kind: &matchdv1.BattleCommand_Hold{Hold: true}}
	}
	return &matchdv1.BattleCommand{Kind: &matchdv1.BattleCommand_Slot{Slot: uint32(command)}}
}

func (m *match) AppendEvents(dst []byte, _ lockstep.Audience) []byte {
	var message matchdv1.BattleEvents
	for _, e := range m.events {
		event := &matchdv1.BattleEvent{
			Turn: uint32(e.Turn), Kind: matchdv1.BattleEventKind(e.Kind),
			Side: uint32(e.Side), Target: uint32(e.Target), Slot: uint32(e.Slot),
			Status: e.Status.String(), Debuff: e.Status.Debuff(), Amount: e.Amount, Turns: e.Turns,
			Crit: e.Crit, Dodged: e.Dodged, Blocked: e.Blocked,
			HpBefore: e.HPBefore, HpAfter: e.After.HP, MaxHp: e.After.MaxHP,
		}
		if e.Kind == battle.EventStats || e.Kind == battle.EventRevive {
			event.Atk, event.Ms = e.After.ATK, e.After.MS
		}
		message.Events = append(message.Events, event)
	}
	return appendMessage(dst, &message)
}

func (m *match) result() *matchdv1.BattleResult {
	verdict := m.battle.Verdict()
	message := &matchdv1.BattleResult{Ending: matchdv1.BattleEnding(verdict.Ending), Turns: uint32(m.battle.Turn())}
	if verdict.Winner != battle.Draw {
		message.Winner = new(uint32(verdict.Winner))
	}
	for seat := range m.sides {
		view := m.battle.View(seat)
		record := &matchdv1.BattleRecord{Hp: view.HP, MaxHp: view.MaxHP, Turns: uint32(view.Turns), Damage: view.Damage}
		for _, uses := range view.Uses {
			record.SkillUses = append(record.SkillUses, uint32(uses))
		}
		message.Sides = append(message.Sides, record)
	}
	return message
}
