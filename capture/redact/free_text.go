package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

const maxNameLength = 100

var (
	// The value after a name: quoted, perhaps inside another string or as in b'…' and Secret('…'), or bare.
	assignedValue = lazy.Regexp(`^(?:[ \t]{0,40}|\s\s?)(?:(?:Secret[A-Za-z]*\(|[bru])?` +
		`(?:\\?"((?:[^"\\\n]|\\[^"])+)|'([^'\n]+)|\x60([^\x60\n]+))|` +
		`((?i:(?:bearer|basic|token) +)?(?:\$\{[^\s{}]+\}|[^\s"'\\,;&<>=(){}\[\]])[^\s"'\\,;&<>(){}\[\]]*))`)
	assignedList = lazy.Regexp(`^\s{0,40}(?:\[\]string\{|\[)([^\[\]{}]+)`)
	listItem     = lazy.Regexp(`(?i:(?:bearer|basic|token) +)?[^\s"'\\,]+`)
	nextItem     = lazy.Regexp(`^(\s{0,40})\\?["'][^"'\n]+["']\s{0,40}(?:[,)\]]|$)`) // and not the next key of an object
	elementText  = lazy.Regexp(`^(?:<!\[CDATA\[)?\s*([^<>\n]*[^<>\s\]])\s*(?:\]\]>)?</`)
	restOfLine   = lazy.Regexp(`^[^\r\n"'\\]*`)
	colourCodes  = lazy.Regexp(`\x1b\[[0-9;]*m`)
)

// maskFreeText masks what the rules find in free text.
// Colour codes would separate a name from its value, so text with a secret loses them.
func (s *Secrets) maskFreeText(text string) string {
	plain := text
	if strings.Contains(text, "\x1b") {
		plain = colourCodes().ReplaceAllLiteralString(text, "")
	}
	if masked := s.maskAssignments(s.maskShapes(plain), inData); masked != plain {
		return masked
	}
	return text
}

// assignment is a name in free text, and the place where its value starts.
type assignment struct {
	name      string
	separator byte
	value     int
}

// assignmentMasker masks the assignments in one text.
type assignmentMasker struct {
	secrets *Secrets
	region  region
	edit    editor
}

// maskAssignments masks the values of secret names in free text: NAME=value, Name: value, name => value,
// "name": "value", --name value, <name>value</name>, name: [value, …] and ("name", "value").
// In a schema or a script, where such names are ordinary words, a value must look like a credential too.
func (s *Secrets) maskAssignments(text string, in region) string {
	m := assignmentMasker{secrets: s, region: in, edit: editor{text: text}}
	for at := 0; at < len(text); at++ {
		if !isSeparator[text[at]] {
			continue
		}
		a := assignmentAt(text, m.edit.done, at)
		if a.name == "" || !m.mayHoldSecret(a, text[a.value:]) {
			continue
		}
		next := a.value
		if a.separator == '>' {
			m.maskElement(a)
		} else if list := assignedList().FindStringSubmatchIndex(text[a.value:]); list != nil {
			next = m.maskList(a.value+list[2], a.value+list[3])
		} else {
			next = m.maskScalar(a)
		}
		at = max(at, m.edit.done-1, next-1)
	}
	return m.edit.finish()
}

var isSeparator = [256]bool{'=': true, ':': true, ' ': true, '>': true, ',': true}

// assignmentAt reads the name before the separator at text[at], no further back than from. It may find none.
func assignmentAt(text string, from, at int) assignment {
	a := assignment{separator: text[at], value: at + 1}
	before := text[max(from, at-maxNameLength):at]
	switch a.separator {
	case '>':
		if rest, name := cutName(before); strings.HasSuffix(rest, "<") {
			a.name = name
		}
	case ',':
		unquoted := strings.TrimRight(before, `"'\`)
		if len(unquoted) == len(before) {
			break
		}
		if _, name := cutName(unquoted); name != "" && namesSecret(name) {
			if next := nextItem().FindStringSubmatch(text[a.value:]); next != nil {
				a.name = name
				a.value += len(next[1])
			}
		}
	case ' ':
		if _, name := cutName(before); strings.HasPrefix(name, "--") {
			a.name = name
		} else if looksRandom(firstWord(text[a.value:])) { // as in "invalid API key Zq7fakeW0rd9x"
			a.name = lastName(strings.TrimSuffix(before, " is"))
		}
	default:
		a.name = lastName(strings.TrimRight(before, ` "'\]`))
		if strings.HasPrefix(text[at:], "=>") || strings.HasPrefix(text[at:], ":=") {
			a.value++
		}
	}
	return a
}

// lastName returns the name that text ends with, which may take two words, as "API key" does.
func lastName(text string) string {
	rest, name := cutName(strings.TrimSuffix(text, " provided"))
	if strings.HasSuffix(rest, " ") && strings.EqualFold(name, "key") {
		_, first := cutName(rest[:len(rest)-1])
		return first + " " + name
	}
	return name
}

// cutName splits text before the last step of the name that it ends with.
func cutName(text string) (rest, name string) {
	start := len(text)
	for start > 0 && text[start-1] != '.' && inName(rune(text[start-1])) {
		start--
	}
	return text[:start], text[start:]
}

func inName(r rune) bool {
	return r < unicode.MaxASCII && (r == '_' || r == '-' || r == '.' || isLetter(byte(r)) || isDigit(byte(r)))
}

var isBeforeWord = [256]bool{' ': true, '"': true, '\'': true, '`': true, '\\': true, '[': true}

// firstWord runs for every space of a text, so it reads bytes and not runes.
func firstWord(text string) string {
	text = text[:min(len(text), maxNameLength)]
	for text != "" && isBeforeWord[text[0]] {
		text = text[1:]
	}
	end := 0
	for end < len(text) && inName(rune(text[end])) {
		end++
	}
	return strings.TrimRight(text[:end], ".")
}

// mayHoldSecret is the quick test of an assignment, by its name and the first word of the text after it.
func (m *assignmentMasker) mayHoldSecret(a assignment, after string) bool {
	word := firstWord(after)
	switch {
	case a.separator == ' ' && strings.HasPrefix(word, "--"):
		return false
	case a.separator == ',':
		return m.secrets.Guess && isNamedSecret(a.name, word)
	case a.name == "PASS" && a.separator == ':': // a test's verdict
		return false
	}
	return m.region == inData && m.secrets.isListedKey(a.name) || m.secrets.isSecretKey(a.name, word)
}

func (m *assignmentMasker) maskElement(a assignment) {
	found := elementText().FindStringSubmatchIndex(m.edit.text[a.value:])
	if found == nil || !strings.HasPrefix(m.edit.text[a.value+found[1]:], a.name) {
		return
	}
	start := a.value + found[2]
	end := a.value + found[3]
	if value := m.edit.text[start:end]; !isMasked(value+"]") && (m.region == inData || mayBeCredential(value)) {
		m.edit.replace(start, end, m.secrets.maskCredential(value))
	}
}

// maskList masks the items in text[start:end] that could be credentials, and returns where to read on.
func (m *assignmentMasker) maskList(start, end int) int {
	for _, item := range listItem().FindAllStringIndex(m.edit.text[start:end], -1) {
		value := m.edit.text[start+item[0] : start+item[1]]
		if schemeOf(value) != "" || mayBeCredential(value) && !strings.ContainsAny(value, "()") {
			m.edit.replace(start+item[0], start+item[1], m.secrets.maskCredential(value))
		}
	}
	return start
}

// missingValues say that a setting is missing, which is a cause worth seeing.
var missingValues = []string{"undefined", "null", "None", "nil"}

// maskScalar masks a single value if it is a secret, and returns where to read on.
func (m *assignmentMasker) maskScalar(a assignment) int {
	text := m.edit.text
	found := assignedValue().FindStringSubmatchIndex(text[a.value:])
	if found == nil {
		return a.value
	}
	start := a.value + max(found[2], found[4], found[6], found[8])
	end := a.value + found[1]
	value := text[start:end]
	bare := found[8] >= 0
	isCall := strings.HasPrefix(text[end:], `("`) || strings.HasPrefix(text[end:], `('`)
	onlyScheme := schemeOf(value+" ") == value+" "
	switch {
	case isMasked(value), onlyScheme, strings.Trim(value, "*") == "": // Stars are a mask too, or Markdown's bold.
		return end
	case m.region != inData && !isSecretInScript(value, bare):
		return end
	case bare && (isCall || slices.Contains(missingValues, value)):
		return end
	case bare && a.separator != '=' && !m.secrets.isListedKey(a.name) && isRestOfSentence(a.name, value):
		return end
	}
	if bare && strings.HasSuffix(normaliseName(a.name), "cookie") { // One header holds several.
		end += len(restOfLine().FindString(text[end:]))
		m.secrets.learnCookies(text[start:end])
	}
	if bare {
		m.secrets.maskCredential(strings.TrimRight(value, ".:!?")) // It may end a sentence.
	}
	m.edit.replace(start, end, m.secrets.maskCredential(text[start:end]))
	return end
}

// isSecretInScript judges the value of a secret name in a script, where a bare one is most often a variable.
func isSecretInScript(value string, bare bool) bool {
	value = value[len(schemeOf(value)):]
	if bare {
		return looksRandom(value)
	}
	return mayBeCredential(value) && !strings.ContainsAny(value, `{}()[]<>,;\`) && !strings.Contains(value, "://")
}

// isRestOfSentence reports whether a value is only the rest of a sentence, as in "invalid token: expired".
func isRestOfSentence(name, value string) bool {
	word := strings.TrimRight(value, ".:!?")
	isWord := len(word) < 20 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	return isWord && !endsWith(normaliseName(name), passwordEndings)
}
