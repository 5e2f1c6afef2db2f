package recordings_test

import (
	"runtime"
	"strings"
	"testing"
)

func TestAPanicInSummarizingIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the panic leaves the file open, so the test's folder could not be removed")
	}
	folder := newFolder(t)
	write(t, 0, "a", work)
	r := list(t, folder)[0]
	_, err := r.Summarize(t.Context(), nil) // Decoding panics without a catalogue.
	if err == nil || !strings.Contains(err.Error(), "a bug in mcparley") {
		t.Errorf("got %v", err)
	}
}
