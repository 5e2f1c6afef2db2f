package program

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

const (
	// interpreter runs no AutoRun command (/d), has the extensions that literalPercent needs (/e:on),
	// leaves ! alone (/v:off), and strips only the outer pair of quotes (/s).
	interpreter = "cmd.exe /d /e:on /v:off /s /c "

	// literalPercent is a percent sign and then an empty slice of the variable cd, which always exists.
	// cmd.exe has no escape for the sign, but it does not take one that is written so for the start of a variable.
	literalPercent = "%%cd:~,%"

	// plainCharacters need no quotes. A script may compare %1 with a word, which quotes would spoil.
	plainCharacters = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-./:@_`

	maxBatchLine = 8191 // UTF-16 units

	batchAdvice = "name the program that the batch file starts, such as node, instead"
)

// batchCommandLine returns the command line on which cmd.exe runs a batch file.
//
// cmd.exe reads the arguments here, and again where the script passes them on as %*. An escape with ^ would last for
// one reading only. Quotes last for both, so each character that means something to cmd.exe stays between quotes.
func batchCommandLine(script string, arguments []string) (string, error) {
	words := []string{quote(script)}
	for i, argument := range arguments {
		if strings.ContainsAny(argument, "\r\n\x00") {
			// The argument is not shown, since it may be a secret.
			return "", fmt.Errorf("argument %d has a line break or a NUL, which Windows cannot pass to the batch file %s; %s",
				i+1, script, batchAdvice)
		}
		if argument == "" || strings.Trim(argument, plainCharacters) != "" {
			argument = quote(argument)
		}
		words = append(words, argument)
	}
	line := interpreter + `"` + strings.Join(words, " ") + `"`
	if length := len(utf16.Encode([]rune(line))); length > maxBatchLine {
		return "", fmt.Errorf("the command line has %d characters, and Windows allows %d for the batch file %s; %s",
			length, maxBatchLine, script, batchAdvice)
	}
	return line, nil
}

// quote writes a word as the C runtime reads it. An inner quote is doubled, since cmd.exe would take \" for the end.
// Backslashes are doubled only before a quote.
func quote(word string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	backslashes := 0
	for _, character := range []byte(word) {
		switch character {
		case '"':
			quoted.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			quoted.WriteString(literalPercent)
		default:
			quoted.WriteByte(character)
		}
		if character == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	quoted.WriteString(strings.Repeat(`\`, backslashes) + `"`)
	return quoted.String()
}
