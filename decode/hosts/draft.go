package hosts

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var notInID = lazy.Regexp(`[^a-z0-9]+`)

// Draft returns the text of a profile for a client that a recording shows. Known is the host's present profile, or nil.
func Draft(client Client, known *Profile, recording string, recorded time.Time) string {
	name := client.Info.Get("name").Text()
	title := cmp.Or(client.Info.Get("title").Text(), name)
	id := cmp.Or(strings.Trim(notInID().ReplaceAllString(strings.ToLower(name), "-"), "-"), "my-host")
	var text strings.Builder
	line := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }
	if known != nil {
		id = known.ID
		title = known.Name()
		line("# This replaces the whole profile of %s. Copy the facts that still hold from its file.", id)
	}
	line("id: %s", rawjson.Quote(id))
	line("title: %s", rawjson.Quote(title))
	line("sources:\n  recording:\n    basis: %s", Run)
	line("    version: %s", rawjson.Quote(cmp.Or(client.Info.Get("version").Text(), "unknown")))
	line("    date: %s", recorded.Format(time.DateOnly))
	line("    link: %s", rawjson.Quote(recording))
	line("recognize: {names: [%s], source: recording}", rawjson.Quote(name))
	line("client:\n  source: recording")
	line("  protocol: %s", rawjson.Quote(client.Protocol))
	if client.Fallback != "" {
		line("  fallback: %s", rawjson.Quote(client.Fallback))
	}
	line("  info: %s", client.Info.Compact())
	line("  capabilities: %s", cmp.Or(client.Capabilities, "{}").Compact())
	line("# A recording does not show what a host refuses. Add what you have seen, such as:")
	line("# refuses:\n#   - {what: %s, effect: %s, source: recording}", MalformedList, ServerLost)
	return text.String()
}
