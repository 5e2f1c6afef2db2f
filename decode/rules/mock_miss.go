package rules

import (
	"fmt"

	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/lib/mcp"
)

// mockMissFix returns the fix for an error by which mcparley mock says that it has no answer, or "" for any other
// message. The server's code is not at fault then.
func mockMissFix(m *decode.Message) string {
	if m.Kind != decode.Error || m.From != server || !m.Body.Get("data").Get(mcp.MockNearestFrame).Exists() {
		return ""
	}
	return fmt.Sprintf("Record this %s with the real server, and give that recording to mcparley mock.", clip(m.Method))
}
