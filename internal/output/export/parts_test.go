package export

import (
	"bufio"
	"strings"
	"testing"
)

func TestALongTextIsQuotedAsIfWhole(t *testing.T) {
	for shift := range 4 {
		text := parts{"</script>", strings.Repeat("a", maxQuotedBytes-shift) + "😀\n\"", ""}
		var got strings.Builder
		out := bufio.NewWriter(&got)
		text.writeQuoted(out, marshalForScript)
		if err := out.Flush(); err != nil || got.String() != string(marshalForScript(text.String())) {
			t.Errorf("a character %d bytes before the cut is changed: %v", shift, err)
		}
	}
}
