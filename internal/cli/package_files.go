package cli

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
)

// PackageFiles returns, by their names, the completion scripts and the man page that a release ships.
// Only the packagefiles program calls it, so the linker leaves it out of mcparley.
func PackageFiles() (map[string][]byte, error) {
	root := rootCommand()
	addHelpAndCompletion(root)
	var bash, zsh, fish, man bytes.Buffer
	err := cmp.Or(
		root.GenBashCompletionV2(&bash, true),
		root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true),
		writeCompressed(&man, manPage(root)),
	)
	return map[string][]byte{
		"completions/mcparley.bash": bash.Bytes(),
		"completions/_mcparley":     zsh.Bytes(),
		"completions/mcparley.fish": fish.Bytes(),
		"man/mcparley.1.gz":         man.Bytes(),
	}, err
}

func writeCompressed(to io.Writer, text string) error {
	compressor, _ := gzip.NewWriterLevel(to, gzip.BestCompression) // The level is valid.
	_, err := io.WriteString(compressor, text)
	return cmp.Or(err, compressor.Close())
}
