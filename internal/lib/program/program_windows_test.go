package program

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

// The test binary stands in for node.exe: it prints its command line.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "print-command-line" {
		fmt.Print(windows.UTF16PtrToString(windows.GetCommandLine()))
		return
	}
	m.Run()
}

// installScript writes npx.cmd, which passes its arguments on as npm's scripts do.
func installScript(t *testing.T, folder string) string {
	self, _ := os.Executable()
	t.Setenv("NODE", self)
	return install(t, filepath.Join(t.TempDir(), folder, "npx.cmd"), "@\"%NODE%\" print-command-line %*\r\n")
}

func expectIntact(t *testing.T, name string, arguments ...string) {
	t.Helper()
	output, err := Command(name, arguments...).CombinedOutput()
	if got := splitAsCRuntime(string(output)); err != nil || len(got) < 2 || !slices.Equal(got[2:], arguments) {
		t.Errorf("%s with %q: %v\n%s", name, arguments, err, output)
	}
}

func TestABatchFileGetsItsArgumentsIntact(t *testing.T) {
	script := installScript(t, "Program Files (x86)")
	expectIntact(t, script)
	expectIntact(t, script, "-y", "a b", "", `C:\a b\`, `\\`, "--port=1,2;3", "größe")
	expectIntact(t, script, "a&echo b", "a|echo b", "a^b", "^", "(a)", "<a", "!OS!", "!")
	expectIntact(t, script, `{"a": "b & c"}`, `"`, `a\"b`, `" & echo b & "`)
}

func TestPercentSignsAreNotExpanded(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		t.Skip("Wine's cmd.exe expands the result of an expansion again, which that of Windows does not")
	}
	expectIntact(t, installScript(t, "%OS%"), "%OS%", "100%", "a%20b%20c", "%1", "%%", "%OS:W=w%")
}

func TestABatchFileIsKnownByAnyOfItsNames(t *testing.T) {
	script := installScript(t, "Tom & Ann")
	folder := filepath.Dir(script)
	install(t, filepath.Join(folder, "npx"), "#!/bin/sh\n")
	t.Setenv("PATH", folder)
	t.Chdir(filepath.Dir(folder))
	for _, name := range []string{"npx", "NPX.CMD", "Tom & Ann/npx", strings.TrimSuffix(script, ".cmd"), script + ". "} {
		expectIntact(t, name, "a b", "c&d")
	}
}

func TestALineBreakStartsNothing(t *testing.T) {
	cmd := Command(installScript(t, "nodejs"), "a\nb")
	if err := cmd.Run(); err == nil || cmd.Process != nil || !strings.Contains(err.Error(), "line break") {
		t.Errorf("got %v", err)
	}
}

func TestFindGoesByTheGivenExtensions(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"server", "server.exe", "server.cmd"} {
		install(t, filepath.Join(folder, name), "")
	}
	for extensions, want := range map[string]string{"": "server.exe", ".CMD;.EXE;": "server.cmd", ".COM": "."} {
		if got, _ := (Search{Path: folder, Extensions: extensions}).Find("server"); filepath.Base(got) != want {
			t.Errorf("PATHEXT=%s finds %q, want %s", extensions, got, want)
		}
	}
}
