package e2e

import (
	"debug/buildinfo"
	"strings"
	"testing"
)

func TestVersionPrintsWhatGoRecorded(t *testing.T) {
	u := newUser(t)
	build, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	want := build.Main.Version
	if want == "(devel)" { // The tests are not run in a clone.
		want = "unknown"
	}
	if stdout, _ := u.run(0, "--version"); !strings.HasPrefix(stdout, "mcparley version "+want) {
		t.Errorf("got %q, want %s", stdout, want)
	}
}
