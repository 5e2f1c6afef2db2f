package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/script"
)

func TestAnUnknownTokenIsFoundUntilOneHasBeenForgotten(t *testing.T) {
	for _, test := range []struct {
		calls, tokens int
		found         bool
	}{
		{calls: 2 * maxRecent, tokens: 2 * maxRecent, found: true},
		{calls: 3 * maxRecent, tokens: 1, found: true},
		{calls: 3 * maxRecent, tokens: 3 * maxRecent},
	} {
		var text strings.Builder
		text.WriteString("legacy |\n")
		for i := range test.calls {
			fmt.Fprintf(&text, `> tools/call {"name":"a","_meta":{"progressToken":%d}}`+"\n< $TEXT\n", i%test.tokens)
		}
		text.WriteString(`< notifications/progress {"progressToken":"other","progress":0}`)
		engine := &Engine{rules: []*Rule{&progressInvalid}}
		findings := runRules(engine, script.Parse(t, text.String())).findings
		if found := len(findings) > 0; found != test.found {
			t.Errorf("after %d calls with %d tokens: got %v", test.calls, test.tokens, findings)
		}
	}
}
