package matrix

import "testing"

func TestACrashThatNamesAnExtensionIsNoRefusal(t *testing.T) {
	for text, want := range map[string]bool{
		"Cannot read properties of undefined (reading 'io.modelcontextprotocol/ui')": true,
		"Error executing tool chart: 'io.modelcontextprotocol/ui'":                   true,
		"KeyError('io.modelcontextprotocol/ui')":                                     true,
		"This tool needs the extension 'io.modelcontextprotocol/ui'":                 false,
		"Missing extension: io.modelcontextprotocol/ui":                              false,
	} {
		if got := lookupFailure().MatchString(text); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
