package cli

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheVersionComesFromTheBuildInformation(t *testing.T) {
	const (
		commit = "0123456789abcdef0123456789abcdef01234567"
		pseudo = "v0.0.0-20260102030405-0123456789ab"
	)
	inClone := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: commit}}
	for name, test := range map[string]struct {
		module   string
		settings []debug.BuildSetting
		want     string
	}{
		"a release":            {"v1.2.0", inClone, "v1.2.0"},
		"go install at a tag":  {"v1.2.0", nil, "v1.2.0"},
		"a clone":              {pseudo, inClone, pseudo},
		"a clone with changes": {pseudo + "+dirty", inClone, pseudo + "+dirty"},
		"a commit and no more": {"(devel)", inClone, commit},
		"go run":               {"(devel)", nil, unknownVersion},
		"go build of main.go":  {"", nil, unknownVersion},
	} {
		got := versionOf(&debug.BuildInfo{Main: debug.Module{Version: test.module}, Settings: test.settings})
		if got != test.want {
			t.Errorf("%s has the version %q, want %q", name, got, test.want)
		}
		if text := versionText(got); strings.Contains(text, "go install") != (got == unknownVersion) {
			t.Errorf("%s prints %q", name, text)
		}
	}
}
