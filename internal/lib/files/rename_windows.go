package files

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

const (
	renameTimeout = 2 * time.Second
	renamePause   = 20 * time.Millisecond
)

// rename waits for readers, such as a host or a virus scanner, since Windows does not replace a file that is open.
func rename(from, to string) error {
	for deadline := time.Now().Add(renameTimeout); ; time.Sleep(renamePause) {
		err := os.Rename(from, to)
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s is read-only, or open in another program: %w", to, errors.Unwrap(err))
		}
	}
}
