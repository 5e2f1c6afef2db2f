package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/session/live/hostconfig"
)

func wrapCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap [NAME]",
		Short: "Route a host's server through the proxy",
		Long: "Change a server's entry in a host's config, so that the host's traffic with it is recorded. " +
			"`mcparley unwrap` undoes it.\n" +
			"It knows " + hostconfig.HostNames() + ". Without a NAME it lists their servers.",
		Example: "  mcparley wrap weather\n  mcparley wrap --all\n" +
			"  mcparley wrap --dry-run --config .vscode/mcp.json weather",
	}
	addEdit(a, cmd, entryEdit{
		find:      hostconfig.Config.Entry,
		all:       enabledEntries,
		plan:      planWrap,
		warnings:  hostconfig.Server.WrapWarnings,
		unchanged: "is wrapped already",
		nextSteps: stepsAfterWrap,
	})
	return cmd
}

func enabledEntries(config hostconfig.Config) []hostconfig.Server {
	return slices.DeleteFunc(config.Entries(), func(s hostconfig.Server) bool { return s.Disabled })
}

func planWrap(server hostconfig.Server) (*hostconfig.Change, error) {
	program, err := permanentPath()
	if err != nil {
		return nil, err
	}
	return server.Wrap(program, "--label="+server.Name)
}

func stepsAfterWrap(hosts, argument string) []string {
	steps := []string{fmt.Sprintf("Restart %s, use the server, and run `mcparley open`. "+
		"`mcparley unwrap %s` undoes this.", hosts, argument)}
	if home.Confined() {
		steps = append(steps, "Most hosts do not pass MCPARLEY_HOME to a server. "+
			"Add it to the entry's env, or the recordings go to the default folder.")
	}
	return steps
}

// goRunPath matches where `go run` puts a program: in a temporary folder, or in the build cache.
var goRunPath = lazy.Regexp(`/go-build\d+/b\d+/|/[0-9a-f]{64}-d/`)

// permanentPath returns the path by which a host can start this program from now on.
func permanentPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if goRunPath().MatchString(filepath.ToSlash(self)) {
		return "", errors.New("`go run` builds a temporary program, which a host could not start later; " +
			"run `go install .`, and then `mcparley wrap`")
	}
	// A package manager's link outlives the version that it points to.
	if link, err := exec.LookPath(filepath.Base(self)); err == nil && filepath.IsAbs(link) && sameFile(link, self) {
		return link, nil
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
