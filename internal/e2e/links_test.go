package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	markdownCode    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	markdownSpan    = regexp.MustCompile("`[^`\n]*`")
	markdownLink    = regexp.MustCompile(`\]\(([^)\s]+)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor     = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkInTheManualResolves(t *testing.T) {
	t.Parallel()
	pages := []string{repository + "/README.md", repository + "/CHANGELOG.md"}
	for _, pattern := range []string{"/docs/*.md", "/docs/*/*.md"} {
		found, _ := filepath.Glob(repository + pattern)
		pages = append(pages, found...)
	}
	headings := map[string]map[string]bool{}
	for _, page := range pages {
		headings[filepath.Clean(page)] = anchors(prose(t, page))
	}
	for _, page := range pages {
		for _, link := range markdownLink.FindAllStringSubmatch(markdownSpan.ReplaceAllString(prose(t, page), ""), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			path, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if anchor != "" && !headings[filepath.Clean(target)][anchor] {
				t.Errorf("%s links to %s, but there is no such heading", page, link[1])
			}
		}
	}
}

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return markdownCode.ReplaceAllString(string(text), "")
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(text string) map[string]bool {
	names := map[string]bool{}
	for _, heading := range markdownHeading.FindAllStringSubmatch(text, -1) {
		base := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		name := base
		for n := 1; names[name]; n++ {
			name = fmt.Sprintf("%s-%d", base, n)
		}
		names[name] = true
	}
	return names
}
