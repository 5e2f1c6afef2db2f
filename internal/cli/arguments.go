package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// atMost refuses arguments past the first n, and names the first one too many.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) <= n {
			return nil
		}
		return fmt.Errorf("%q is one argument too many\nUsage: %s", args[n], cmd.UseLine())
	}
}
