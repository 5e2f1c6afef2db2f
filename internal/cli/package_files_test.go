package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestTheReleaseShipsOnlyFilesThatAreMade(t *testing.T) {
	files, err := PackageFiles()
	if err != nil {
		t.Fatal(err)
	}
	config, err := os.ReadFile("../../.goreleaser.yaml")
	if err != nil {
		t.Fatal(err)
	}
	shipped := map[string]bool{}
	for _, match := range regexp.MustCompile(`src: build/([\w./]+\w)\s`).FindAllSubmatch(config, -1) {
		name := string(match[1])
		shipped[name] = true
		if len(files[name]) == 0 {
			t.Errorf("%s is shipped and not made", name)
		}
	}
	if len(shipped) != len(files) {
		t.Errorf("%d files are made, and the packages hold %v", len(files), shipped)
	}
}

func TestTheManPageReadsAsTheHelpDoes(t *testing.T) {
	if _, err := exec.LookPath("groff"); err != nil {
		t.Skip("there is no groff to print the page")
	}
	root := rootCommand()
	addHelpAndCompletion(root)
	groff := exec.Command("groff", "-man", "-Kutf8", "-Tutf8", "-P-cbou", "-ww", "-rLL=1000n")
	groff.Stdin = strings.NewReader(manPage(root))
	var warnings strings.Builder
	groff.Stderr = &warnings
	printed, err := groff.Output()
	if err != nil || warnings.Len() > 0 {
		t.Fatalf("groff: %v\n%s", err, &warnings)
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	page := oneLine(string(printed))
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		parts := []string{cmd.Long, cmd.Example, plainText(details(cmd))}
		if cmd.Runnable() {
			parts = append(parts, useLine(cmd))
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				_, description := pflag.UnquoteUsage(flag)
				parts = append(parts, "--"+flag.Name, description)
			}
		})
		for _, part := range parts {
			if !strings.Contains(page, oneLine(part)) {
				t.Errorf("the page lacks, of %s: %s", cmd.Name(), part)
			}
		}
	}
}
