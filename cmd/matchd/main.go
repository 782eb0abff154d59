// Command matchd is the match server and its tools.
package main

import "github.com/matchd/matchd/cmd/matchd/cli"

func main() { cli.Main() }
