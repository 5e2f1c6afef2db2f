package program

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

const defaultExtensions = ".com;.exe;.bat;.cmd"

// useInterpreter hands a batch file to cmd.exe. Windows would do so by itself, but with quoting that cmd.exe misreads.
func useInterpreter(cmd *exec.Cmd) error {
	// Abs also drops the dots and spaces that Windows ignores at the end of a name.
	path, err := filepath.Abs(cmd.Path)
	if err != nil {
		return err
	}
	path, found := executable(path, os.Getenv("PATHEXT"))
	if !found || !isBatchFile(path) {
		return nil
	}
	line, err := batchCommandLine(path, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return nil
}

func isBatchFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".cmd" || extension == ".bat"
}

// executable passes over a file without an extension: beside npx.cmd lies npx, a script for Unix shells.
func executable(path, extensions string) (string, bool) {
	if filepath.Ext(path) != "" && isFile(path) {
		return path, true
	}
	for extension := range strings.SplitSeq(strings.ToLower(cmp.Or(extensions, defaultExtensions)), ";") {
		if extension != "" && isFile(path+extension) {
			return path + extension, true
		}
	}
	return "", false
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
