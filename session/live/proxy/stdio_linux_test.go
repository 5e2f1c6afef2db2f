package proxy

import (
	"io"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcparley/mcparley/session/live/process"
)

func TestTheHostsPipesAreEnlarged(t *testing.T) {
	stdin, toProxy := pipe(t)
	fromProxy, stdout := pipe(t)
	p := Proxy{Target: shell("true"), Record: new(recorder).record}
	if _, err := p.Stdio(t.Context(), stdin, stdout, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, end := range []uintptr{toProxy.Fd(), fromProxy.Fd()} {
		if size, err := unix.FcntlInt(end, unix.F_GETPIPE_SZ, 0); size != process.ReadSize {
			t.Errorf("a pipe holds %d bytes (%v), want %d", size, err, process.ReadSize)
		}
	}
}
