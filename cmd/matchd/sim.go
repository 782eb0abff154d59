package main

import (
	"github.com/matchd/matchd/internal/commands/simbalance"
	"github.com/matchd/matchd/internal/commands/simbattle"
	"github.com/matchd/matchd/internal/commands/simduel"
)

type simCommands struct {
	Duel    simduel.Command    `cmd:"" help:"Play one scripted round of the duel."`
	Battle  simbattle.Command  `cmd:"" help:"Play a battle from a file, once or many times."`
	Balance simbalance.Command `cmd:"" help:"Report win rates by skill and grade, and how long battles last."`
}
