// Mcparley is a debugger for the Model Context Protocol.
package main

import (
	"os"

	"github.com/mcparley/mcparley/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
