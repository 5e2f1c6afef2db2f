package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/live/hostconfig"
	"github.com/mcparley/mcparley/session/recordings"
)

const fileHelp = "FILE is a capture or another tool's log. " +
	"Give - for standard input, or leave FILE out for the newest recording."

// The values of a FILE that are no path.
const (
	newestRecording = ""
	standardInput   = "-"
)

// fileIn returns the FILE among a command's arguments, which may be left out.
func fileIn(args []string) string {
	switch {
	case len(args) == 0:
		return newestRecording
	case args[0] == "": // A script's unset variable must not stand for the newest recording.
		return `""`
	}
	return args[0]
}

// filesIn is fileIn for a command that takes several. A file that is named twice counts once.
func filesIn(args []string) (files []string) {
	if len(args) == 0 {
		return []string{newestRecording}
	}
	for i := range args {
		file := fileIn(args[i:])
		if !slices.ContainsFunc(files, func(other string) bool { return filepath.Clean(other) == filepath.Clean(file) }) {
			files = append(files, file)
		}
	}
	return withoutDiscoverFiles(files)
}

// withoutDiscoverFiles leaves out a recording of server/discover alone, if the recording that borrows it is given too.
func withoutDiscoverFiles(files []string) []string {
	if len(files) == 1 {
		return files
	}
	borrowed := map[string]bool{}
	for _, file := range files {
		if isSpecialFile(file) { // A pipe can be read only once.
			continue
		}
		if discoverFile := recordings.DiscoverFileOf(file); discoverFile != "" {
			borrowed[filepath.Clean(discoverFile)] = true
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return borrowed[filepath.Clean(file)] })
}

// onlyFiles accepts any number of FILE arguments, but no server's command.
func onlyFiles(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() >= 0 {
		return atMost(1)(cmd, args)
	}
	return nil
}

// openAll opens one FILE, or several as one timeline, to be followed.
func (a *app) openAll(ctx context.Context, files []string) (_ *session.Session, err error) {
	if len(files) == 1 {
		return a.openEarly(ctx, files[0])
	}
	var sessions []*session.Session
	defer func() {
		if err != nil {
			for _, s := range sessions {
				_ = s.Close() // It was only read.
			}
		}
	}()
	for _, file := range files {
		s, err := a.openEarly(ctx, file)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, s)
	}
	return session.Merge(sessions)
}

// open opens one of our own recordings.
func (a *app) open(path string) (*session.Session, error) {
	return a.openWith(context.Background(), session.Opener{}, path)
}

// openEarly opens a FILE to be followed. Of another tool's log, it waits only for the first frames.
func (a *app) openEarly(ctx context.Context, file string) (*session.Session, error) {
	if file == standardInput && term.IsTerminal(os.Stdin.Fd()) { // The inspector needs the keyboard for itself.
		return a.openWith(ctx, session.Opener{}, file)
	}
	notice := time.AfterFunc(time.Second, func() {
		if file == standardInput {
			say("waiting for a message or an error in the log on standard input")
		} else {
			say("reading " + cmp.Or(file, "the newest recording"))
		}
	})
	defer notice.Stop()
	return a.openWith(ctx, session.Opener{Early: true}, file)
}

func (a *app) openWith(ctx context.Context, opener session.Opener, file string) (_ *session.Session, err error) {
	if opener.Catalog, err = a.catalog(); err != nil {
		return nil, err
	}
	switch {
	case file == standardInput:
		return opener.Read(ctx, "standard input", os.Stdin)
	case hostconfig.IsURL(file):
		return nil, errors.New("this takes a file, not a URL; " +
			"to connect to a server, use `mcparley URL` or `mcparley check URL`")
	case file == newestRecording:
		if file, err = recordings.Newest(); err != nil {
			return nil, err
		}
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a capture or a log, or nothing for the newest recording", file)
	}
	if isCapture(file) {
		return recordings.Open(file, opener.Catalog)
	}
	return opener.Open(ctx, file)
}

func isCapture(path string) bool {
	if isSpecialFile(path) { // A pipe can be read only once.
		return false
	}
	reader, err := capture.Open(path)
	return err == nil && reader.Close() == nil
}

// load opens a FILE, and reads all that it holds.
func (a *app) load(ctx context.Context, file string) (*session.Session, error) {
	s, err := a.openWith(ctx, session.Opener{}, file)
	if err != nil {
		return nil, err
	}
	if err := s.Load(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// isSpecialFile reports whether a path is a folder, a device or a pipe.
func isSpecialFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
