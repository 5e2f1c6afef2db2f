package cli

import "github.com/spf13/cobra"

func pruneCommand(*app) *cobra.Command { return &cobra.Command{Use: "prune", Hidden: true} }
