package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/schema"
	"github.com/mcparley/mcparley/internal/testkit/script"
)

func TestAResultThatIsTooLargeToValidateIsNoted(t *testing.T) {
	result := `{"content":[],"structuredContent":{"p":"` + strings.Repeat("a", schema.MaxValueBytes) + `"}}`
	for property, want := range map[string]bool{`{"pattern":"^a"}`: true, `{"type":"string"}`: false} {
		tool := `{"name":"a","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"p":` +
			property + `}}}`
		conversation := script.Parse(t, "legacy | +tools\n> tools/list\n< {\"tools\":["+tool+"]}\n"+
			"> tools/call {\"name\":\"a\"}\n< "+result)
		findings := runRules(NewEngine(), conversation).findings
		if noted := slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == &limitReached }); noted != want {
			t.Errorf("%s: noted is %v", property, noted)
		}
	}
}
