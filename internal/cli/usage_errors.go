package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/spelling"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/ops"
)

// atMost refuses arguments past the first n, and names the first one too many.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) <= n:
			return nil
		case cmd.ArgsLenAtDash() >= 0:
			return fmt.Errorf("%s takes no server's command; "+
				"to spawn a server, use `mcparley -- COMMAND` or `mcparley check -- COMMAND`", cmd.Name())
		}
		return fmt.Errorf("%q is one argument too many\nUsage: %s\nFor example:\n%s",
			args[n], useLine(cmd), cmd.Example)
	}
}

func strayArgument(argument string) error {
	return fmt.Errorf("unexpected argument %q; a server's command goes after --", argument)
}

func unknownCommand(root *cobra.Command, args []string) error {
	name := args[0]
	hint := "`mcparley --help` lists them; " + spawnAdvice("mcparley", args)
	if root.ArgsLenAtDash() > 0 { // The server's command is in its place already.
		hint = "`mcparley --help` lists the commands"
	}
	switch near := root.SuggestionsFor(name); {
	case name == "version":
		hint = "Did you mean `mcparley --version`?"
	case name == "list" || name == "tools":
		hint = "To list a server's tools: `mcparley call --method tools/list -- COMMAND`"
	case len(near) > 0 && (len(args) == 1 || !isProgram(name)):
		hint = fmt.Sprintf("Did you mean `mcparley %s`?", near[0])
	case slices.Contains([]string{".jsonl", ".har", ".log", ops.GzipEnding}, filepath.Ext(name)):
		hint = fmt.Sprintf("To read a capture or a log: `mcparley open %s`", shellPath(name))
	}
	return fmt.Errorf("unknown command %q. %s", name, hint)
}

func isProgram(name string) bool {
	path, err := exec.LookPath(name)
	if runtime.GOOS == "windows" { // There LookPath accepts a file with any extension, such as a log.
		return slices.Contains([]string{".com", ".exe", ".bat", ".cmd"}, strings.ToLower(filepath.Ext(path)))
	}
	return err == nil
}

// spawnAdvice puts back the -- that a command line lacks.
// It repeats only the program, since its arguments may be secrets.
func spawnAdvice(command string, args []string) string {
	example := command + " -- " + shellPath(args[0])
	if len(args) > 1 {
		example += " ..."
	}
	return fmt.Sprintf("a server's command goes after --, as in `%s`", example)
}

// flagError rewords the error of a flag that is unknown or has a wrong value.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s %q: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	}
	next := fmt.Sprintf("See `%s --help`", cmd.CommandPath())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if meant := closestFlag(cmd, unknown.GetSpecifiedName()); meant != "" {
			next = fmt.Sprintf("Did you mean --%s?", meant)
		} else if cmd.Flags().Lookup("server") != nil {
			next += ". A server's command, with its own flags, goes after --"
		}
	}
	return fmt.Errorf("%w\n%s", err, next)
}

// closestFlag returns what to write in place of an unknown flag, or "".
func closestFlag(cmd *cobra.Command, typed string) string {
	format := cmd.Flags().Lookup("format")
	if format != nil && slices.Contains(format.Value.(*choice).allowed, typed) {
		return "format " + typed
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return spelling.Closest(typed, names)
}

// warnOfMisplacedFlags points out a flag of mcparley that comes after --.
// Servers have such flags too (`uv run --with`, `node --require`), so the value must be an official extension.
func warnOfMisplacedFlags(command []string) {
	for i, word := range command {
		flag, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(command) {
			value = command[i+1]
		}
		takesExtension := slices.Contains([]string{"--with", "--without", "--require"}, flag)
		if takesExtension && catalog.Builtin().Has(mcp.Prefix+catalog.Short(value)) {
			say(flag + " " + value + " comes after --, so it goes to the server; mcparley's own flags go before --")
		}
	}
}

// firstGiven returns the name of the first of some flags that is on the command line, or "".
func firstGiven(flags *pflag.FlagSet, except ...string) (name string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && name == "" && !slices.Contains(except, flag.Name) {
			name = flag.Name
		}
	})
	return name
}
