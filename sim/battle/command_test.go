package battle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func commandScene(t *testing.T) *scene {
	return newScene(t, plain(skill(t, 1, 3, healTenth), skill(t, 2, 3, `{"type": "damage", "value": 1}`)), plain())
}

func (s *scene) nextSkills(c *creature) (slots []int) {
	for _, e := range only(EventSkill, s.act(c, c.command)) {
		slots = append(slots, e.Slot)
	}
	return slots
}

func TestACommandWaitsForItsSidesTurnAndLastsOne(t *testing.T) {
	s := commandScene(t)
	require.NoError(t, s.SetCommand(0, 1))
	s.cast(s.z, 3, `{"type": "stun", "duration": 1}`)
	s.act(s.z, Hold)
	assert.Empty(t, s.nextSkills(s.a))
	assert.Equal(t, []int{1}, s.nextSkills(s.a), "the AI would attack")

	require.NoError(t, s.SetCommand(0, Hold))
	assert.Empty(t, s.nextSkills(s.a))
	assert.Equal(t, []int{2}, s.nextSkills(s.a))
}

func TestTheAIDecidesWhenTheNamedSkillIsNotReady(t *testing.T) {
	s := commandScene(t)
	s.a.skills[0].Effects[0].HPBelow = 10
	require.NoError(t, s.SetCommand(0, 1))
	assert.Equal(t, []int{2}, s.nextSkills(s.a))
}

func TestACommandIsRefusedWithTheReason(t *testing.T) {
	s := commandScene(t)
	s.a.skills[1].Grade = Mystic
	s.act(s.a, 2)
	s.act(s.a, 1)
	assert.EqualError(t, s.SetCommand(0, 1), "Test is on cooldown (2 left)")
	assert.EqualError(t, s.SetCommand(0, 2), "Test works once a battle")
	assert.EqualError(t, s.SetCommand(0, 3), "there is no skill in slot 3")
	assert.EqualError(t, s.SetCommand(0, -7), "there is no skill in slot -7")
	assert.Equal(t, NoCommand, s.a.command)
}
