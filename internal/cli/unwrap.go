package cli

import "github.com/spf13/cobra"

func unwrapCommand(*app) *cobra.Command { return &cobra.Command{Use: "unwrap", Hidden: true} }
