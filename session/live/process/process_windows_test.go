package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// The test binary stands in for the server, in the role that its first argument names.
func TestMain(m *testing.M) {
	switch role := strings.Join(os.Args[1:min(2, len(os.Args))], ""); role {
	case "print":
		fmt.Printf("%q\n", os.Args[2:])
	case "hang":
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "launch":
		child := exec.Command(os.Args[0], "echo")
		child.Stdin = os.Stdin
		child.Stdout = os.Stdout
		fmt.Println(child.Start())
	default:
		m.Run()
	}
}

// installScript writes server.cmd, which starts the test binary, and returns its folder.
func installScript(t *testing.T) string {
	self, _ := os.Executable()
	t.Setenv("SERVER", self)
	folder := filepath.Join(t.TempDir(), "Program Files")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "server.cmd"), []byte("@\"%SERVER%\" %*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

// start returns the server, and a function that reads its next line.
func start(t *testing.T, env []string, dir string, command ...string) (*Process, func() string) {
	t.Helper()
	output, stdout := io.Pipe()
	p, err := Start(command, env, dir, stdout, discard{io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Stop(0)
		p.Wait(t.Context())
	})
	lines := bufio.NewScanner(output)
	return p, func() string {
		lines.Scan()
		return lines.Text()
	}
}

func TestABatchFileIsFoundAsAHostFindsIt(t *testing.T) {
	folder := installScript(t)
	for _, test := range []struct{ name, env, dir string }{
		{filepath.Join(folder, "server"), "A=1", ""},
		{"server", "Path=" + folder, ""},
		{"server", "A=1", folder},
		{"Program Files/server.cmd", "A=1", filepath.Dir(folder)},
	} {
		_, read := start(t, []string{test.env}, test.dir, test.name, "print", "a b", "c&d", "e^f", "", `g\`)
		if got, want := read(), `["a b" "c&d" "e^f" "" "g\\"]`; got != want {
			t.Errorf("%+v: got %s, want %s", test, got, want)
		}
	}
}

func TestTheChildOfABatchFileEndsWithIt(t *testing.T) {
	p, read := start(t, nil, installScript(t), "server", "hang")
	var id uint32
	if _, err := fmt.Sscan(read(), &id); err != nil {
		t.Fatal(err)
	}
	child, err := windows.OpenProcess(windows.SYNCHRONIZE, false, id)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = windows.CloseHandle(child) }()
	p.Stop(0)
	if exit := p.Wait(t.Context()); !exit.Stopped {
		t.Errorf("the ending is %+v", exit)
	}
	if event, err := windows.WaitForSingleObject(child, 30_000); event != windows.WAIT_OBJECT_0 {
		t.Errorf("the child still runs: %v", err)
	}
}

func TestTheChildOfALauncherGoesOnServing(t *testing.T) {
	self, _ := os.Executable()
	p, read := start(t, nil, "", self, "launch")
	if got := read(); got != "<nil>" {
		t.Fatal(got)
	}
	select {
	case <-p.Ended():
		t.Fatal("the server ended with its launcher")
	case <-time.After(3 * orphanTimeout):
	}
	fmt.Fprintln(p.Stdin, "ping")
	if got := read(); got != "ping" {
		t.Errorf("got %q", got)
	}
}

func TestAStartThatFailsSaysWhy(t *testing.T) {
	folder := installScript(t)
	if err := os.WriteFile(filepath.Join(folder, "server.js"), []byte("console.log(1)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, command := range map[string][]string{
		"argument 1 has a line break": {"server", "a\nb"},
		"install it":                  {"absent"},
		"check the path":              {`.\absent`},
		"name its interpreter":        {"server.js"},
	} {
		_, err := Start(command, nil, folder, discard{io.Discard}, discard{io.Discard})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", command, err, want)
		}
	}
}
