package program

import (
	"errors"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Split reads a command line that a user typed, with quotes as in a shell.
// On Windows, a backslash is part of a path and escapes nothing.
func Split(line string) ([]string, error) { return splitOn(line, runtime.GOOS) }

func splitOn(line, system string) ([]string, error) {
	escaped := line
	if system == "windows" {
		escaped = strings.ReplaceAll(line, `\`, `\\`)
	}
	command, err := shellquote.Split(escaped)
	if err != nil || len(command) == 0 {
		return nil, errors.New("the command " + line + " has an unclosed quote, or ends in a backslash")
	}
	return command, nil
}
