package cli

import (
	"testing"

	"github.com/mcparley/mcparley/internal/auth"
)

func TestACommandCanSayThatAUserIsThere(t *testing.T) {
	for _, there := range []bool{true, false} {
		flags := authFlags{flow: string(auth.Enterprise), options: auth.Options{Attended: there}}
		if options, err := flags.read(); err != nil || options.Attended != (there || atTerminal()) {
			t.Errorf("with %v, Attended is %v: %v", there, options.Attended, err)
		}
	}
}
