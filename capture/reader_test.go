package capture

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"
)

func TestARecordPastTheLimitCostsOnlyItself(t *testing.T) {
	defer func(longest int64) { longestRecord = longest }(longestRecord)
	longestRecord = 2 * bufferSize
	w, err := Create(filepath.Join(t.TempDir(), "c"), Header{})
	if err != nil {
		t.Fatal(err)
	}
	err = cmp.Or(w.Append(Line(Stderr, strings.Repeat("x", 5*bufferSize)), Line(Stderr, "after")), w.Close())
	r, openErr := Open(w.Path())
	if err := cmp.Or(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, want := range []string{TooLong, "after"} {
		frame, span, err := r.Next()
		if again, _ := r.At(span); err != nil || frame.Damage+frame.Text != want || again.Damage+again.Text != want {
			t.Errorf("got %.20q and %q, then %.20q, %v", frame.Text, frame.Damage, again.Text, err)
		}
	}
}
