//go:build !unix

package themes

// lightBackground is false because a Windows console cannot be asked.
func lightBackground() bool { return false }
