package cli

import "github.com/spf13/cobra"

func mockCommand(*app) *cobra.Command { return &cobra.Command{Use: "mock", Hidden: true} }
