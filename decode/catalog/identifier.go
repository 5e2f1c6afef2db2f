package catalog

import (
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var (
	validLabel = lazy.Regexp(`^[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?$`)
	validName  = lazy.Regexp(`^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)
)

// Malformed says how an identifier breaks the grammar of _meta keys, or returns "" if it does not.
func Malformed(id string) string {
	prefix, name, found := strings.Cut(id, "/")
	switch {
	case !found || prefix == "":
		return "has no prefix"
	case strings.Contains(name, "/"):
		return "has more than one slash"
	case !validName().MatchString(name):
		return "has an invalid name (use letters, digits, '.', '_' and '-'; start and end with a letter or digit)"
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if !validLabel().MatchString(label) {
			return fmt.Sprintf("has the invalid label %q in its prefix (use letters, "+
				"digits and '-'; start with a letter; do not end with '-')", label)
		}
	}
	return ""
}
