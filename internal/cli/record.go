package cli

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/capture"
)

func registerOutput(flags *pflag.FlagSet, path *string) {
	flags.StringVarP(path, "output", "o", "", "`FILE` to record to, never overwritten (default: a new one among your recordings)")
}

// record starts a capture at the path given with -o, or among the user's recordings.
func record(path string, header capture.Header) (*capture.Writer, error) {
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
