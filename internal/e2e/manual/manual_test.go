// Package manual tests that the manual agrees with the code, and with itself.
package manual

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/session"
)

const repository = "../../.."

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := fs.ReadFile(os.DirFS(repository), path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(repository), pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no file matches %s (%v)", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}

var fieldTag = regexp.MustCompile(`(?:json|yaml):"(\w+)`)

func TestEveryFieldOfAPublicFormatIsOnItsPage(t *testing.T) {
	for page, sources := range map[string][]string{
		"capture-format.md": {
			"capture/frame.go", "capture/view.go", "capture/host_event.go", "capture/saved_call.go",
			"session/matrix/scenario.go", "internal/lib/oauth/oauth.go",
		},
		"json.md": {
			"internal/output/report/report.go", "internal/output/report/connection.go",
			"internal/output/report/comparison.go", "internal/output/report/hosts.go",
			"internal/output/report/require.go", "internal/output/report/saved_calls.go",
			"internal/output/report/setup.go", "session/diff/diff.go", "session/diff/skip.go", "session/matrix/matrix.go",
		},
		"extension-descriptions.md": {"decode/catalog/extension.go"},
		"commands.md":               {"decode/hosts/*.go"},
	} {
		text := read(t, "docs/reference/"+page)
		for _, source := range glob(t, sources...) {
			for _, tag := range fieldTag.FindAllStringSubmatch(read(t, source), -1) {
				if !regexp.MustCompile("[`. ]" + tag[1] + "[`[:]").MatchString(text) {
					t.Errorf("%s lacks the field %s of %s", page, tag[1], source)
				}
			}
		}
	}
}

func TestThePageOfFiltersHasEveryField(t *testing.T) {
	page := read(t, "docs/reference/filters.md")
	for _, field := range session.FilterFields {
		if row := fmt.Sprintf("| `%s:` | %s |", field.Name, field.Help); !strings.Contains(page, row) {
			t.Errorf("filters.md lacks the row %s", row)
		}
	}
}
