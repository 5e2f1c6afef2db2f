// Package e2e tests the built binary, on real pipes and in a terminal emulator.
package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcparley/mcparley/internal/cli"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// repository is the path of the module's root.
const repository = "../.."

// binary is the program under test, built once.
var binary string

// linked keeps the program in the test binary, or go test would reuse a result after the program had changed.
var linked func([]string) int

func TestMain(m *testing.M) {
	testserver.Main()
	echoMain()
	weatherMain()
	linked = cli.Main
	folder, err := os.MkdirTemp("", "mcparley-test")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(folder, "mcparley.exe")
	flag.Parse()
	if prebuilt := os.Getenv("MCPARLEY_TEST_BINARY"); prebuilt != "" { // for a system without Go, such as Wine
		binary = prebuilt
	} else if err := build(binary); err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

// waitTimeout bounds every wait. It is long, so that only a hang fails a test.
const waitTimeout = 60 * time.Second

// user is someone with a folder to work in and a home of their own.
type user struct {
	*testing.T
	dir   string
	stdin string
	env   []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	// The program prints physical paths, but the temporary folder is behind a link on macOS, or a short name on Windows.
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := append(instrumentation(t), "MCPARLEY_HOME="+filepath.Join(dir, "home"))
	return &user{T: t, dir: dir, env: env}
}

func (u *user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), waitTimeout)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = u.dir
	cmd.Env = append(os.Environ(), u.env...)
	cmd.WaitDelay = time.Second
	return cmd
}

// run runs mcparley, which must exit with the given status.
func (u *user) run(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, errs strings.Builder
	cmd := u.command(args...)
	cmd.Stdin = strings.NewReader(u.stdin)
	cmd.Stdout = &out
	cmd.Stderr = &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		u.Fatalf("mcparley %s: %v, want status %d\n%s%s", strings.Join(args, " "), err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		u.Fatal(err)
	}
	return name
}

func (u *user) read(name string) string {
	u.Helper()
	content, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

// sees fails the test unless text has all the wanted parts.
func (u *user) sees(text string, wanted ...string) {
	u.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			u.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// needShell skips a test whose server is a shell script. On Windows, even Git's sh reads its arguments differently.
func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the server is a shell script")
	}
}

// spawn returns the arguments that name the Go SDK's server as a target.
func spawn(modes ...testserver.Mode) []string {
	return append([]string{"--"}, testserver.Command(modes...)...)
}

// checked is the part of check's JSON that the design promises, read as a script would.
type checked struct {
	Connections []struct {
		Era, Version string
		Extensions   []checkedExtension
	}
	Findings []struct{ Rule, Severity, Message string }
}

type checkedExtension struct{ ID, Client, Server, Effect string }

func (u *user) check(status int, args ...string) (report checked) {
	u.Helper()
	stdout, _ := u.run(status, append([]string{"check", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		u.Fatalf("%v\n%s", err, stdout)
	}
	return report
}

// outline gives the last connection and the errors and warnings, as in "modern 2026-07-28 ui=on !degraded".
func (c checked) outline() string {
	last := c.Connections[len(c.Connections)-1]
	parts := []string{last.Era, last.Version}
	for _, e := range last.Extensions {
		parts = append(parts, e.ID[strings.Index(e.ID, "/")+1:]+"="+e.Effect)
	}
	for _, f := range c.Findings {
		if f.Severity != "note" {
			parts = append(parts, "!"+f.Rule)
		}
	}
	return strings.Join(parts, " ")
}
