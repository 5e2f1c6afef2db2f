package program

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const npx = `C:\Program Files\nodejs\npx.cmd`

func TestBatchArgumentsAreQuoted(t *testing.T) {
	for argument, want := range map[string]string{
		"-y":             `-y`,
		"@scope/a@1.2":   `@scope/a@1.2`,
		"":               `""`,
		"a b":            `"a b"`,
		"--port=1":       `"--port=1"`,
		"a&b|c<d>e^f(g)": `"a&b|c<d>e^f(g)"`,
		"!OS!":           `"!OS!"`,
		"%OS%":           `"%%cd:~,%OS%%cd:~,%"`,
		`C:\a b\`:        `"C:\a b\\"`,
		`a" & echo "b`:   `"a"" & echo ""b"`,
		`a\"b`:           `"a\\""b"`,
		"größe":          `"größe"`,
	} {
		want = `cmd.exe /d /e:on /v:off /s /c ""` + npx + `" ` + want + `"`
		if got, err := batchCommandLine(npx, []string{argument}); got != want || err != nil {
			t.Errorf("%q gives %s, %v; want %s", argument, got, err, want)
		}
	}
}

func TestTheScriptsPathIsQuotedToo(t *testing.T) {
	const want = interpreter + `""C:\R&D 100%%cd:~,%\run.bat""`
	if got, err := batchCommandLine(`C:\R&D 100%\run.bat`, nil); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestWhatABatchFileCannotTakeIsRefused(t *testing.T) {
	for argument, want := range map[string]string{
		"secret\nb":                    "argument 2 has a line break",
		"secret\rb":                    "argument 2 has a line break",
		"secret\x00":                   "or a NUL",
		strings.Repeat("secret", 1400): "Windows allows 8191",
	} {
		_, err := batchCommandLine(npx, []string{"-y", argument})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.10q gives %v, want %q", argument, err, want)
		}
	}
	if _, err := batchCommandLine(npx, []string{strings.Repeat("ö", 8000)}); err != nil {
		t.Errorf("the limit counts characters, not bytes: %v", err)
	}
}

func TestAnyArgumentsStayQuotedAndReadBack(t *testing.T) {
	const alphabet = "ab \t\"\"\\\\&|<>^()%!,;="
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		arguments := make([]string, random.IntN(4))
		for i := range arguments {
			for range random.IntN(8) {
				arguments[i] += string(alphabet[random.IntN(len(alphabet))])
			}
		}
		line, err := batchCommandLine(npx, arguments)
		if err != nil {
			t.Fatal(err)
		}
		command := line[len(interpreter)+1 : len(line)-1]
		if strings.Contains(strings.ReplaceAll(command, literalPercent, ""), "%") {
			t.Fatalf("%s has a bare percent sign", line)
		}
		command = strings.ReplaceAll(command, literalPercent, "%")
		for i, part := range strings.Split(command, `"`) {
			if isOutside := i%2 == 0; isOutside && strings.ContainsAny(part, "&|<>^()%!,;=\t") {
				t.Fatalf("cmd.exe would act on %q in %s", part, line)
			}
		}
		if got := splitAsCRuntime(command)[1:]; !slices.Equal(got, arguments) {
			t.Fatalf("%s reads as %q, want %q", line, got, arguments)
		}
	}
}

// splitAsCRuntime follows Microsoft's "Parsing C command-line arguments", as Node and Python do.
// Go and Wine follow an older rule for a doubled quote.
func splitAsCRuntime(line string) (words []string) {
	for line = strings.TrimLeft(line, " \t"); line != ""; line = strings.TrimLeft(line, " \t") {
		word := ""
		for inQuotes := false; line != "" && (inQuotes || line[0] != ' ' && line[0] != '\t'); {
			rest := strings.TrimLeft(line, `\`)
			backslashes := len(line) - len(rest)
			if !strings.HasPrefix(rest, `"`) {
				word += line[:max(backslashes, 1)]
				line = line[max(backslashes, 1):]
				continue
			}
			word += line[:backslashes/2]
			line = rest[1:]
			switch {
			case backslashes%2 == 1:
				word += `"`
			case inQuotes && strings.HasPrefix(line, `"`):
				word += `"`
				line = line[1:]
			default:
				inQuotes = !inQuotes
			}
		}
		words = append(words, word)
	}
	return words
}
