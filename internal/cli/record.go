package cli

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/redact"
)

// redactions holds --redact. A process runs one command, and they apply to all that it writes.
var redactions redact.Rules

func registerOutput(flags *pflag.FlagSet, path *string) {
	flags.StringVarP(path, "output", "o", "", "`FILE` to record to, never overwritten (default: a new one among your recordings)")
	flags.Var(&redactions, "redact", "keep the values of a key, or the matches of a pattern, out of the recording; repeatable")
}

// record starts a capture at the path given with -o, or among the user's recordings.
func record(path string, header capture.Header) (*capture.Writer, error) {
	secrets := &redact.Secrets{Rules: redactions}
	writer, err := createRecording(path, header.Masked(secrets))
	if err == nil {
		writer.Redact(secrets)
	}
	return writer, err
}

func createRecording(path string, header capture.Header) (*capture.Writer, error) {
	if path == "" {
		return capture.Record(header)
	}
	if info, err := os.Stat(path); path == "-" || err == nil && info.IsDir() {
		return nil, fmt.Errorf("cannot record to %s: -o takes the name of a file", path)
	}
	writer, err := capture.Create(path, header)
	if err == nil && writer.Path() != path {
		say(fmt.Sprintf("%s exists, so this is recorded to %s", path, writer.Path()))
	}
	return writer, err
}
