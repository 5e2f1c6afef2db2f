package decode

import (
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/script"
)

// conversation decodes a script, and returns its last connection and all its messages.
func conversation(t *testing.T, text string) (*Connection, []*Message) {
	c := script.Parse(t, text)
	decoder := New(c.Catalog)
	var messages []*Message
	for i := range c.Frames {
		decoder.Decode(&c.Frames[i], func(m *Message) { messages = append(messages, m) })
	}
	return decoder.Connections[len(decoder.Connections)-1], messages
}

func only(t *testing.T, n Negotiation) ExtensionStatus {
	t.Helper()
	if len(n.Extensions) != 1 {
		t.Fatalf("got %d extensions, want one", len(n.Extensions))
	}
	return n.Extensions[0]
}
