package importer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// followed is a log that a test writes while a Conversion follows it. It needs the clock of a synctest bubble.
type followed struct {
	*testing.T
	*Conversion
	writer    io.WriteCloser
	path      string // empty for a pipe
	text      string
	revisions int
}

func follow(t *testing.T, piped bool, start string) *followed {
	f := &followed{T: t, text: start}
	var log Log
	if piped {
		reader, writer := io.Pipe()
		f.writer = writer
		log = Stream(io.NopCloser(io.MultiReader(strings.NewReader(start), reader)))
	} else {
		f.path = filepath.Join(t.TempDir(), "log")
		f.must(os.WriteFile(f.path, []byte(start), 0o600))
		writer, writeErr := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		reader, readErr := os.Open(f.path)
		f.must(cmp.Or(writeErr, readErr))
		f.writer = writer
		log = File(reader)
	}
	var err error
	f.Conversion, err = Start(t.Context(), log, true)
	f.must(err)
	t.Cleanup(func() {
		_ = f.writer.Close()
		f.Close()
	})
	f.runFor(settleTime / 4)
	return f
}

func (f *followed) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// runFor reads the capture as a session does, while some time passes.
func (f *followed) runFor(duration time.Duration) {
	for end := time.Now().Add(duration); time.Now().Before(end); <-time.After(pollInterval / 4) {
		f.Revise(func(int) { f.revisions++ })
	}
}

func (f *followed) add(text string) {
	_, err := io.WriteString(f.writer, text)
	f.must(err)
	f.text += text
	f.runFor(settleTime / 4)
}

// holds checks that the capture is what convertAll makes of a log.
func (f *followed) holds(log string) {
	f.Helper()
	var want strings.Builder
	_, _ = convertAll(&want, strings.NewReader(log)) // The start of a log may hold too little to be accepted.
	got, err := os.ReadFile(f.Path())
	f.must(err)
	if string(got) != want.String() {
		f.Fatalf("after %q, the capture ends\n%s\nwant\n%s",
			lastBytes(log), lastBytes(string(got)), lastBytes(want.String()))
	}
}

func lastBytes(text string) string { return text[max(0, len(text)-600):] }

// eachSource runs a test on a file and on a pipe, each short and long. The padding makes a log long.
func eachSource(t *testing.T, test func(t *testing.T, piped bool, padding string)) {
	for length, padding := range map[string]string{
		"short": "", "long": strings.Repeat(strings.Repeat("x", maxHeadSize/4)+"\n", 4),
	} {
		for source, piped := range map[string]bool{"file": false, "pipe": true} {
			t.Run(length+" "+source, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { test(t, piped, padding) })
			})
		}
	}
}

func TestAFollowedLogIsAlwaysTheConversionOfItsWholeLines(t *testing.T) {
	for name, first := range map[string]int{ // how many lines tell the format and give a frame
		"desktop.log": 7, "desktop-combined.log": 1, "vscode.log": 5, "gosdk.log": 2,
		"python.log": 2, "bare.jsonl": 1, "mcpsnoop.jsonl": 2,
	} {
		t.Run(name, func(t *testing.T) {
			lines := strings.SplitAfter(sample(t, name), "\n")
			eachSource(t, func(t *testing.T, piped bool, padding string) {
				start := first
				if padding != "" { // Each comparison takes long, so only the last lines are added.
					start = max(first, len(lines)-3)
				}
				f := follow(t, piped, strings.Join(lines[:start], "")+padding)
				for _, line := range lines[start : len(lines)-1] {
					before := f.text
					f.add(line[:len(line)/2])
					f.holds(before)
					f.add(line[len(line)/2:])
					f.holds(f.text)
				}
				if status := f.Status(); !status.Live || !status.CaughtUp || status.Ended {
					t.Errorf("the status is %+v", status)
				}
			})
		})
	}
}

const (
	goSDKPing  = `write: {"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n"
	goSDKReply = `read: {"jsonrpc":"2.0","id":2,"result":{}}` + "\n"
)

func TestOnlyALineThatChangesAFrameAsksForARevision(t *testing.T) {
	eachSource(t, func(t *testing.T, piped bool, padding string) {
		f := follow(t, piped, goSDKPing+padding)
		f.add(goSDKReply)
		f.add(strings.Repeat("a line of stderr\n", 2*maxQueued))
		if f.revisions != 0 {
			t.Errorf("%d revisions for new frames", f.revisions)
		}
		f.add(strings.ReplaceAll(goSDKReply, "2,", "3,"))
		f.add(strings.ReplaceAll(goSDKPing, "1,", "3,"))
		f.holds(f.text)
		if f.revisions != 1 {
			t.Errorf("%d revisions for one reply that came first", f.revisions)
		}
	})
}

func TestALaterLineMayShowAnotherFormat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := follow(t, true, "[7] Connection error: fetch failed\n")
		f.add(sample(t, "desktop.log"))
		f.holds(f.text)
	})
}

func TestALastLineThatStaysUnendedIsReadAndMayStillGrow(t *testing.T) {
	eachSource(t, func(t *testing.T, piped bool, padding string) {
		f := follow(t, piped, goSDKPing+padding+goSDKReply[:30])
		f.holds(goSDKPing + padding)
		f.runFor(2 * settleTime)
		if piped {
			f.holds(goSDKPing + padding)
		} else {
			f.holds(f.text)
		}
		f.add(goSDKReply[30:] + "the end")
		f.must(f.writer.Close())
		f.runFor(2 * settleTime)
		f.holds(f.text)
		if status := f.Status(); status.Ended != piped || status.Err != nil {
			t.Errorf("the status is %+v", status)
		}
	})
}

func TestALogThatIsTakenAwayEndsWithAnErrorAndKeepsItsFrames(t *testing.T) {
	for name, c := range map[string]struct {
		change func(f *followed) error
		want   error
	}{
		"emptied": {func(f *followed) error { return os.Truncate(f.path, 0) }, errTruncated},
		"longer by now": {func(f *followed) error {
			return os.WriteFile(f.path, []byte(strings.Repeat(" ", len(f.text))+goSDKPing), 0o600)
		}, errTruncated},
		"rotated just after a line": {func(f *followed) error {
			_, err := io.WriteString(f.writer, goSDKReply)
			f.text += goSDKReply
			if os.Rename(f.path, f.path+".1") != nil {
				f.Skip("this system does not rename an open file")
			}
			return cmp.Or(err, os.WriteFile(f.path, []byte(goSDKPing), 0o600))
		}, errRotated},
	} {
		t.Run(name, func(t *testing.T) {
			eachSource(t, func(t *testing.T, piped bool, padding string) {
				if piped {
					t.Skip("a pipe has no name")
				}
				f := follow(t, false, goSDKPing+padding)
				f.must(c.change(f))
				f.runFor(2 * settleTime)
				f.holds(f.text)
				if status := f.Status(); !errors.Is(status.Err, c.want) || !status.Ended {
					t.Errorf("the status is %+v", status)
				}
			})
		})
	}
}

func TestALogWithNothingToJudgeIsFollowedUntilItHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := follow(t, false, sample(t, "cursor.log"))
		if status := f.Status(); !errors.Is(status.Unjudged, errNoEvidence) || status.Live {
			t.Errorf("at first the status is %+v", status)
		}
		f.add("2026-05-04 08:00:02.000 [error] Client error for command spawn npx ENOENT\n")
		if status := f.Status(); status.Unjudged != nil || !status.Live {
			t.Errorf("then the status is %+v", status)
		}
	})
}

func TestWhatCannotGrowIsConvertedToItsEnd(t *testing.T) {
	for name, log := range map[string]string{
		"HAR": strings.TrimSpace(sample(t, "browser.har")), "gzip": gzipped(sample(t, "desktop.log")),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := follow(t, false, log)
				f.holds(log)
				if status := f.Status(); !status.Ended || status.Err != nil {
					t.Errorf("the status is %+v", status)
				}
			})
		})
	}
}

func TestARefusedOrInterruptedStartLeavesNoFile(t *testing.T) {
	logs := t.TempDir()
	copies := t.TempDir()
	t.Setenv("TMPDIR", copies)
	t.Setenv("TMP", copies)
	synctest.Test(t, func(t *testing.T) {
		for _, text := range []string{"milk\n", "milk", strings.Repeat(strings.Repeat("milk", 1000)+"\n", 300)} {
			path := filepath.Join(logs, "list")
			writeErr := os.WriteFile(path, []byte(text), 0o600)
			file, err := os.Open(path)
			if err = cmp.Or(writeErr, err); err == nil {
				_, err = Start(t.Context(), File(file), true)
			}
			if !errors.Is(err, errUnrecognised) {
				t.Errorf("%d bytes gave %v", len(text), err)
			}
		}
		silent, writer := io.Pipe()
		defer writer.Close()
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		if _, err := Start(ctx, Stream(silent), true); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a silent pipe gave %v", err)
		}
	})
	if left, _ := os.ReadDir(copies); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAGzippedPipeThatPausesAsItsHeadFillsLosesNothing(t *testing.T) {
	// The CR is dropped, so the head is not full at the end of one of gzip's windows.
	log := goSDKPing + "\r\n" + strings.Repeat("x", maxHeadSize+1000) + "\n" + goSDKReply + goSDKPing
	packed := gzipped(log)
	const trailerSize = 8
	cut := len(packed) - trailerSize - 6 // in the last compressed block
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			_, _ = io.WriteString(writer, packed[:cut])
			<-time.After(settleTime)
			_, _ = io.WriteString(writer, packed[cut:])
			_ = writer.Close()
		}()
		conversion, err := Start(t.Context(), Stream(reader), true)
		f := &followed{T: t, Conversion: conversion}
		f.must(err)
		defer f.Close()
		f.runFor(2 * settleTime)
		f.holds(log)
	})
}

func TestCloseLetsGoOfASilentPipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() { _, _ = io.WriteString(writer, goSDKPing) }()
		conversion, err := Start(t.Context(), Stream(reader), true)
		if err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		conversion.Close()
		synctest.Wait()
		if _, err := io.WriteString(writer, goSDKReply); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("a write after Close gave %v", err)
		}
	})
}
