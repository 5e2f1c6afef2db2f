package e2e

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

func TestTheCommandsOfTheFirstReleaseWork(t *testing.T) {
	for _, list := range []string{"guides.txt", "captures.txt", "names.txt"} {
		t.Run(list, func(t *testing.T) {
			u := newUser(t)
			u.runFrozenCommands(list, func(stdout string, wanted []string) {
				u.sees(strings.Join(strings.Fields(stdout), " "), wanted...)
			})
		})
	}
}

func TestTheJSONFieldsOfTheFirstReleaseStay(t *testing.T) {
	u := newUser(t)
	u.runFrozenCommands("fields.txt", func(stdout string, wanted []string) {
		fields := fieldSet{}
		for decoder := json.NewDecoder(strings.NewReader(stdout)); ; {
			var document rawjson.Value
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%v\n%s", err, stdout)
			}
			fields.add("", document)
		}
		for _, field := range wanted {
			if !fields[field] {
				t.Errorf("%s is missing from:\n%s", field, stdout)
			}
		}
	})
}

// runFrozenCommands runs the commands of a list in order, among the first release's files.
// In a list, "$ COMMAND" is followed by "exit STATUS" unless that is 0, and then by what is wanted of its output.
func (u *user) runFrozenCommands(list string, judge func(stdout string, wanted []string)) {
	u.Helper()
	u.restore("files", ".")
	u.restore("recordings", "home/recordings")
	text := regexp.MustCompile(`(?m)^(#.*)?\n`).ReplaceAllString(u.frozen(firstRelease+list), "")
	for step := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(text), "$ "), "\n$ ") {
		lines := strings.Split(step, "\n")
		wanted := lines[1:]
		status := 0
		if len(wanted) > 0 && strings.HasPrefix(wanted[0], "exit ") {
			status, _ = strconv.Atoi(strings.TrimPrefix(wanted[0], "exit "))
			wanted = wanted[1:]
		}
		stdout, _ := u.run(status, u.frozenArguments(lines[0])...)
		judge(stdout, wanted)
	}
}

// frozenArguments returns the arguments of a command line, with real programs in place of the ones that it names.
func (u *user) frozenArguments(line string) (args []string) {
	u.Helper()
	words, err := shellquote.Split(line)
	if err != nil {
		u.Fatal(err)
	}
	for _, word := range words[1:] {
		switch word {
		case "mcparley":
			args = append(args, binary)
		case "./my-server":
			args = append(args, testserver.Command(testserver.Interactive)...)
		case "./older-server":
			args = append(args, testserver.Command(testserver.Interactive, testserver.LegacyOnly)...)
		default:
			args = append(args, word)
		}
	}
	return args
}

// fieldSet holds each place in some JSON, alone and with its type, as "/tools/*/name" and "/tools/*/name string".
type fieldSet map[string]bool

func (s fieldSet) add(place string, value rawjson.Value) {
	s[place] = true
	switch {
	case value.IsObject():
		for key, member := range value.Members() {
			s.add(place+"/"+key, member)
		}
	case value.IsArray():
		s[place+" list"] = true
		for _, item := range value.Items() {
			s.add(place+"/*", item)
		}
	case value.IsString():
		s[place+" string"] = true
	case value == "true" || value == "false":
		s[place+" boolean"] = true
	case value != "null":
		s[place+" number"] = true
	}
}
