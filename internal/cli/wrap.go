package cli

import "github.com/spf13/cobra"

func wrapCommand(*app) *cobra.Command { return &cobra.Command{Use: "wrap", Hidden: true} }
