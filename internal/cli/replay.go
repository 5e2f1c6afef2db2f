package cli

import "github.com/spf13/cobra"

func replayCommand(*app) *cobra.Command { return &cobra.Command{Use: "replay", Hidden: true} }
