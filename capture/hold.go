package capture

import "os"

// Hold makes a capture live until its file is closed, so that readers wait for the rest of a half-written line.
// It is for one that no Writer writes.
func Hold(file *os.File) { lock(file) }
