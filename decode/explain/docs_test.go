package explain

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/decode/rules"
)

var update = flag.Bool("update", false, "rewrite the generated pages in docs/reference")

const rulesIntroduction = `# Rules

Each finding comes from one of these rules. mcparley explain RULE prints the same text.

An **error** means that the peer cannot use something, or a call fails. A **warning** means that the user loses
something. A **note** is worth knowing. A side whose capabilities were not recorded is not checked. One cause gives one
finding with a count, and its symptoms are not reported. The last section lists the requirements of the specification
that are [not checked](#not-checked).

| Rule | Severity |
`

const extensionsIntroduction = `# Extensions

mcparley knows these extensions. mcparley explain EXTENSION prints the same text. To add your own, see
[Extension descriptions](extension-descriptions.md).

| Extension | Status |
`

const hostsIntroduction = `# Hosts

A server can work in one host and fail in another. This page has what mcparley knows of each host.
mcparley hosts NAME prints the same text. To add a host, see [Your own profile](commands.md#your-own-profile).
[Hosts' config files](host-configs.md) says where each host keeps its servers.

Each fact ends with its source. A source is *run* if the host was [measured](../development/testing.md#measuring-hosts)
on Linux, and *read* if it is another project's record or a bug report. Little is known of a host that was only read.

A valid message that hurts some host is a note. It is graded as below if that host is the recorded client, or is named
by --host. A host with no fact about the message is left out. If the recorded host calls a tool that its profile says it
cannot have, the recording counts. mcparley assumes that a server sends the same tools and results in every protocol
version.

| Effect | Means | Severity |
|---|---|---|
| server-lost | The host shows none of the server's tools. | error |
| call-fails | The model gets an error in place of the result. | error |
| tool-lost | The host shows only the other tools. | warning |
| content-lost | The model gets only part of a result or a description, or the path of a file. | warning |
| model-may-refuse | The model's API is reported to reject the tool. | warning |

In a pointer, * stands for any key, and ** for any number of keys.

| Host | Facts |
`

func TestTheDocsSayWhatExplainSays(t *testing.T) {
	var rulePages, extensionPages []Page
	for _, rule := range rules.All() {
		rulePages = append(rulePages, Rule(rule))
	}
	for _, extension := range catalog.Builtin().All() {
		extensionPages = append(extensionPages, Extension(extension))
	}
	for name, want := range map[string]string{
		"rules.md":      markdown(rulesIntroduction, rulePages) + uncheckedTable(),
		"extensions.md": markdown(extensionsIntroduction, extensionPages),
		"hosts.md":      markdown(hostsIntroduction, hostPages()),
	} {
		path := filepath.Join("..", "..", "docs", "reference", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r", "") != want {
			t.Errorf("docs/reference/%s is out of date (%v); run go test ./decode/explain -update", name, err)
		}
	}
}

// hostPages are titled by the id that --host takes.
func hostPages() (pages []Page) {
	for _, profile := range hosts.Builtin().All() {
		page := Host(profile)
		page.Title = profile.ID
		page.Tag = "read"
		if profile.WasRun() {
			page.Tag = "run"
		}
		page.Summary = strings.TrimSpace(profile.Name() + ". " + page.Summary)
		pages = append(pages, page)
	}
	return pages
}

func uncheckedTable() string {
	var out strings.Builder
	out.WriteString("\n## Not checked\n\n| Part | Requirement | Why not |\n|---|---|---|\n")
	for _, family := range rules.Families() {
		for _, u := range family.Unchecked {
			fmt.Fprintf(&out, "| %s | %s | %s |\n", family.Title, escaper.Replace(u.Requirement), escaper.Replace(u.Why))
		}
	}
	return out.String()
}

var (
	command     = regexp.MustCompile(`mcparley (explain|hosts) [A-Z]+`)
	notInAnchor = regexp.MustCompile(`[^a-z0-9-]`)
	escaper     = strings.NewReplacer("*", `\*`, "_", `\_`, "~", `\~`, "<", `\<`, "[", `\[`)
)

func markdown(introduction string, pages []Page) string {
	var out strings.Builder
	out.WriteString("<!-- Written by: go test ./decode/explain -update -->\n\n")
	out.WriteString(command.ReplaceAllString(introduction, "`$0`") + "|---|---|\n")
	for _, page := range pages {
		fmt.Fprintf(&out, "| [`%s`](#%s) | %s |\n", page.Title, notInAnchor.ReplaceAllString(page.Title, ""), page.Tag)
	}
	for _, page := range pages {
		fmt.Fprintf(&out, "\n## %s\n\n*%s* · %s\n\n", page.Title, page.Tag, escaper.Replace(page.Summary))
		for _, fact := range page.Facts {
			text := escaper.Replace(fact.Text)
			if strings.HasPrefix(fact.Text, "https://") {
				text = "<" + fact.Text + ">"
			}
			fmt.Fprintf(&out, "- **%s:** %s\n", fact.Label, text)
		}
	}
	return out.String()
}
