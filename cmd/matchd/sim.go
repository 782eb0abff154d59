package main

import "github.com/matchd/matchd/internal/commands/simduel"

type simCommands struct {
	Duel simduel.Command `cmd:"" help:"Play one scripted round of the duel."`
}
