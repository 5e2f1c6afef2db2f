// Packagefiles writes the completion scripts and the man page into the folder "build", for .goreleaser.yaml to ship.
package main

import (
	"cmp"
	"log"
	"os"
	"path/filepath"

	"github.com/mcparley/mcparley/internal/cli"
)

func main() {
	files, err := cli.PackageFiles()
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join("build", name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}
