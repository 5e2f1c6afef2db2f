package program

import (
	"slices"
	"testing"
)

func TestAProgramsPathMayBeQuoted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		system, line string
		want         []string
	}{
		{"linux", `code --wait`, []string{"code", "--wait"}},
		{"darwin", `"/My Apps/subl" -w`, []string{"/My Apps/subl", "-w"}},
		{"darwin", `/My\ Apps/subl -w`, []string{"/My Apps/subl", "-w"}},
		{"linux", `emacsclient -a ''`, []string{"emacsclient", "-a", ""}},
		{"windows", `"C:\Program Files\code.cmd" --wait`, []string{`C:\Program Files\code.cmd`, "--wait"}},
		{"windows", `\\share\vim.exe -f`, []string{`\\share\vim.exe`, "-f"}},
		{"linux", `"code --wait`, nil},
	} {
		got, err := splitOn(c.line, c.system)
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("on %s, %s gives %q, %v", c.system, c.line, got, err)
		}
	}
}
