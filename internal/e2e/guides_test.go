//go:build unix

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/apps"
)

// A guide is a page whose commands the tests run. The first line of each code block says how:
//
//	console [exit N]  "$ " starts a command, and the lines below are all that it prints. The last exits with N.
//	sh                Each line is a command that stays open in a terminal.
//	text              The command before has this on its screen.
//	LANGUAGE FILE     The reader saves this file. A workflow's mcparley commands are run, and the first exits with N.
//
// In what a page shows, "…" stands for any text, and lines may wrap anywhere.
type guide struct {
	files map[string]string
	steps []step
}

type step struct {
	command, shown string
	status         int
	staysOpen      bool
}

var (
	codeBlock       = regexp.MustCompile("(?ms)^ *```(.*?)\n(.*?)^ *```$")
	workflowCommand = regexp.MustCompile(`(?m)^ +(?:run: )?(mcparley .*)`)
	inlineCommand   = regexp.MustCompile("`(mcparley [^`]*)`")
)

func readGuide(t *testing.T, text string) guide {
	g := guide{files: map[string]string{}}
	for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
		kind, detail, _ := strings.Cut(block[1], " ")
		body := block[2]
		status := 0
		if before, number, found := strings.Cut(detail, "exit "); found {
			detail = strings.TrimSpace(before)
			status, _ = strconv.Atoi(number)
		}
		switch {
		case kind == "console":
			for part := range strings.SplitSeq(strings.TrimPrefix(body, "$ "), "\n$ ") {
				command, shown, _ := strings.Cut(part, "\n")
				g.steps = append(g.steps, step{command: command, shown: shown})
			}
			g.steps[len(g.steps)-1].status = status
		case kind == "sh":
			for line := range strings.Lines(body) {
				command, _, _ := strings.Cut(line, "#")
				g.steps = append(g.steps, step{command: strings.TrimSpace(command), shown: "q quit", staysOpen: true})
			}
		case kind == "text":
			g.steps[len(g.steps)-1].shown = body
		case detail != "":
			g.files[detail] = body
			for i, found := range workflowCommand.FindAllStringSubmatch(body, -1) {
				g.steps = append(g.steps, step{command: found[1], shown: "…"})
				if i == 0 {
					g.steps[len(g.steps)-1].status = status
				}
			}
		default:
			t.Errorf("no test runs this block:\n%s", block[0])
		}
	}
	return g
}

// guidePages returns the text of the README and of the pages that teach, by their file's name.
func guidePages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(repository + "/docs/guides/*.md")
	paths = append(paths, repository+"/README.md", repository+"/docs/getting-started.md", repository+"/docs/concepts.md")
	pages := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Base(path)] = string(text)
	}
	return pages
}

func TestTheGuidesShowWhatTheirCommandsPrint(t *testing.T) {
	t.Parallel()
	pages := guidePages(t)
	for name := range situations {
		if pages[name] == "" {
			t.Errorf("there is no page %s", name)
		}
	}
	for name, text := range pages {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t, situations[name])
			g := readGuide(t, l.localize(text))
			for file, content := range g.files {
				l.write(file, content)
			}
			for _, s := range g.steps {
				l.follows(s)
			}
			if l.afterwards != nil {
				l.afterwards(l)
			}
		})
	}
}

func TestACommandInASentenceIsOneThatAGuideRuns(t *testing.T) {
	pages := guidePages(t)
	var run []string
	for _, text := range pages {
		for _, s := range readGuide(t, text).steps {
			run = append(run, s.command)
		}
	}
	for name, text := range pages {
		for _, found := range inlineCommand.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			if !slices.Contains(run, found[1]) {
				t.Errorf("%s: no code block runs %q", name, found[1])
			}
		}
	}
}

// learner follows a guide in a folder that is also their home, with mcparley and node on the path.
type learner struct {
	*user
	situation
	// local maps what a page calls an address or a path to the one that exists here.
	local map[string]string
}

func newLearner(t *testing.T, s situation) *learner {
	l := &learner{user: newHostUser(t), situation: s}
	l.local = map[string]string{"https://mcp.example.com/mcp": testserver.URL(t)}
	bin := t.TempDir()
	err := cmp.Or(os.Symlink(binary, bin+"/mcparley"), os.Symlink(testserver.Command()[0], bin+"/node"))
	if err != nil {
		t.Fatal(err)
	}
	l.env = append(l.env, "HOME="+l.dir, "PATH="+bin+":"+os.Getenv("PATH"), "BROWSER=true")
	l.write("server.js", string(s.server))
	if s.prepare != nil {
		s.prepare(l)
	}
	return l
}

func (l *learner) localize(text string) string {
	pairs := []string{
		"go run . ", "mcparley ", "/home/me/go/bin/mcparley", binary, "/home/me", l.dir, "--listen 8080", "--listen 0",
	}
	for onPage, here := range l.local {
		pairs = append(pairs, onPage, here)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (l *learner) follows(s step) {
	if s.command == "go test ./..." {
		return // This test is a part of it.
	}
	if _, err := apps.FindBrowser(); err != nil && strings.Contains(s.command, "--headless") {
		l.Skip("the rest of the page needs a browser: ", err)
	}
	for start, fault := range l.edits {
		if strings.HasPrefix(s.command, start) {
			l.write("server.js", string(fault))
		}
	}
	if s.staysOpen {
		l.opens(s)
	} else {
		l.runs(s)
	}
}

func (l *learner) runs(s step) {
	cmd := l.command()
	cmd.Path = "/bin/sh"
	cmd.Args = []string{"sh", "-c", s.command}
	output, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != s.status || !matches(s.shown, string(output)) {
		l.Errorf("$ %s\nThe page has status %d and:\n%s\nThe command gives status %d and:\n%s",
			s.command, s.status, s.shown, status, output)
	}
	if strings.HasPrefix(s.command, "mcparley wrap ") {
		l.usesServerInHost(".cursor/mcp.json")
	}
}

func (l *learner) opens(s step) {
	words, err := shellquote.Split(s.command)
	if err != nil || words[0] != "mcparley" {
		l.Fatalf("no test runs %q", s.command)
	}
	term := l.start(100, 40, words[1:]...)
	if l.meanwhile != nil {
		l.meanwhile(term)
	}
	term.waits(s.shown, func(screen string) bool { return matches("…"+s.shown+"…", screen) })
	term.types("\x03")
	term.exits(0)
}

// matches reports whether output is what a page shows.
func matches(shown, output string) bool {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := regexp.MustCompile(` ?… ?`).ReplaceAllString(regexp.QuoteMeta(oneLine(shown)), ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(oneLine(output))
}
