// Command recurve referees a coding agent: it measures each turn, and alone decides when the work is done.
package main

import (
	"os"

	"github.com/recurve-go/recurve/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
