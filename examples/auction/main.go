// Command auction is matchd with a game of a studio's own, built on exported packages alone.
package main

import "github.com/matchd/matchd/cmd/matchd/cli"

func main() { cli.Main(auction{}) }
