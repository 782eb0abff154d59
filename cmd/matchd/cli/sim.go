package cli

import (
	"github.com/matchd/matchd/internal/commands/simbalance"
	"github.com/matchd/matchd/internal/commands/simbattle"
	"github.com/matchd/matchd/internal/commands/simduel"
	"github.com/matchd/matchd/internal/commands/simexpedition"
)

type simCommands struct {
	Duel       simduel.Command       `cmd:"" help:"Play one scripted round of the duel."`
	Battle     simbattle.Command     `cmd:"" help:"Play a battle from a file, once or many times."`
	Expedition simexpedition.Command `cmd:"" help:"Play an expedition by a policy, once or many times."`
	Balance    simbalance.Command    `cmd:"" help:"Report win rates by skill and grade, and how long battles last."`
}
