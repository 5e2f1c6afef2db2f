package cli

import (
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/session/transport"
)

type authFlags struct{}

func (f *authFlags) register(*pflag.FlagSet) {}

func (f *authFlags) apply(*transport.Target, func(string)) error { return nil }
