package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestReplaceWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	reader, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := Replace(path, []byte("new"), nil); err == nil || !strings.Contains(err.Error(), "open in another program") {
		t.Errorf("with a reader that stays: %v", err)
	}
	err = Replace(path, []byte("new"), func(*os.File) error {
		time.AfterFunc(5*renamePause, func() { reader.Close() })
		return nil
	})
	if text, _ := Read(path); err != nil || text != "new" {
		t.Errorf("with a reader that leaves: %q, %v", text, err)
	}
}
