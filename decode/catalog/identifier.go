package catalog

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	validLabel = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?$`)
	validName  = regexp.MustCompile(`^([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)
)

// Malformed says how an identifier breaks the grammar of _meta keys, or returns "" if it does not.
func Malformed(id string) string {
	prefix, name, found := strings.Cut(id, "/")
	switch {
	case !found || prefix == "":
		return "has no prefix"
	case strings.Contains(name, "/"):
		return "has more than one slash"
	case !validName.MatchString(name):
		return "has a name that is not letters, digits, '.', '_' and '-' between two letters or digits"
	}
	for label := range strings.SplitSeq(prefix, ".") {
		if !validLabel.MatchString(label) {
			return fmt.Sprintf("has the label %q, but a label starts with a letter, ends with a letter or digit, and has only '-' besides", label)
		}
	}
	return ""
}
