package program

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func install(t *testing.T, path, content string) string {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindLooksOnThePathAndFromTheWorkingFolder(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	first := install(t, filepath.Join(root, "first", "server.exe"), "")
	second := install(t, filepath.Join(root, "second", "server.exe"), "")
	local := install(t, filepath.Join(root, "local.exe"), "")
	onlyOnWindows := map[string]string{"windows": second}[runtime.GOOS]
	for _, test := range []struct {
		search     Search
		name, want string
	}{
		{Search{Path: "none" + string(os.PathListSeparator) + filepath.Dir(first)}, "server.exe", first},
		{Search{Dir: "second"}, "./server.exe", second},
		{Search{Dir: "second"}, first, first},
		{Search{}, "./local.exe", local},
		{Search{Dir: "second", Path: root}, "server.exe", onlyOnWindows},
		{Search{Path: root}, "first", ""},
	} {
		if got, found := test.search.Find(test.name); got != test.want || found != (test.want != "") {
			t.Errorf("%+v finds %s at %q, want %q", test.search, test.name, got, test.want)
		}
	}
}
