package files

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace gives a file new content in one step, so that no reader sees half of it. The file gets mode 0600.
// If prepare is not nil, it runs just before that step. It may change the new file's mode and owner, or refuse.
func Replace(path string, content []byte, prepare func(draft *os.File) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".mcparley-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Sync())
	if err == nil && prepare != nil {
		err = prepare(draft)
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return rename(draft.Name(), path)
}
