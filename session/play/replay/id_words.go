package replay

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

const (
	minGeneratedLength = 8
	maxSentenceBytes   = 1_000 // a longer text counts as a list
)

// idWord is a word in a message that may be an id.
type idWord struct {
	text   string
	place  idPlace
	key    string // of the nearest member
	named  bool   // its key, or the text before it, says that it is an id
	inList bool
}

// idPlace is the same for the ids that two runs of a tool hand out.
type idPlace struct {
	pointer  rawjson.Pointer // it continues into JSON inside a string
	sentence string          // the string without the words that may be ids
	ordinal  int             // among those words
}

var (
	wordPattern = lazy.Regexp(`[\w-]+`)
	namePart    = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
	idLabel     = lazy.Regexp(`(?i)((\b|_)id\W{0,3}(is )?|#|` +
		`\b(created|added|saved|started|opened)( \pL+){0,2}:? )$`)
	date = lazy.Regexp(`^\d{4}-\d\d-\d\d(T|$)`)

	idKeys = []string{"id", "ids", "uuid", "guid", "uri", "handle"}
	verbs  = []string{
		"create", "add", "new", "make", "save", "start", "open", "get", "read", "fetch", "show", "update", "edit", "set",
		"delete", "remove", "close", "stop", "by",
	}
)

func (w idWord) looksGenerated() bool {
	return len(w.text) >= minGeneratedLength && hasDigit(w.text) && strings.ContainsFunc(w.text, unicode.IsLetter) &&
		!date().MatchString(w.text)
}

func (w idWord) isID() bool { return w.named || w.looksGenerated() }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func nameParts(name string) (parts []string) {
	for _, part := range namePart().FindAllString(name, -1) {
		parts = append(parts, strings.ToLower(part))
	}
	return parts
}

func isIDKey(key string) bool {
	parts := nameParts(key)
	return len(parts) > 0 && slices.Contains(idKeys, parts[len(parts)-1])
}

// nouns says what an id is the id of: "note" for the key note_id, or else for the tool get_note.
func (w idWord) nouns(tool string) []string {
	nounsIn := func(name string) (nouns []string) {
		for _, part := range nameParts(name) {
			if !slices.Contains(idKeys, part) && !slices.Contains(verbs, part) {
				nouns = append(nouns, strings.TrimSuffix(part, "s"))
			}
		}
		return nouns
	}
	if nouns := nounsIn(w.key); isIDKey(w.key) && nouns != nil {
		return nouns
	}
	return nounsIn(tool)
}

// idWords lists the words of some parameters or a result that may be ids.
func idWords(v rawjson.Value) (words []idWord) {
	replaceIDWords(v, idWord{}, func(w idWord) string {
		words = append(words, w)
		return w.text
	})
	return words
}

// replaceIDWords returns a value with what replace gives for each such word. At says where the value is.
func replaceIDWords(v rawjson.Value, at idWord, replace func(idWord) string) rawjson.Value {
	switch {
	case v.IsObject() || v.IsArray():
		index := 0
		return v.Rewrite(func(key, child rawjson.Value) (rawjson.Value, rawjson.Value) {
			if key.Text() == "_meta" {
				return key, child
			}
			index++
			return key, replaceIDWords(child, at.below(key, index-1), replace)
		})
	case v.IsString():
		if text := replaceInText(v.Text(), at, replace); text != v.Text() {
			return rawjson.Quote(text)
		}
	case isIDKey(at.key) && hasDigit(string(v)):
		at.text = string(v)
		at.named = true
		text := replace(at)
		if number, err := rawjson.Parse(text); err == nil {
			return number
		}
		return rawjson.Quote(text)
	}
	return v
}

// below returns the place of a member, or of an item if the key is absent.
func (w idWord) below(key rawjson.Value, index int) idWord {
	if key.Exists() {
		w.key = key.Text()
		w.place.pointer = w.place.pointer.To(w.key)
		return w
	}
	w.inList = w.inList || w.place.pointer != "/content" // A result's blocks are no list of things.
	w.place.pointer = w.place.pointer.To(strconv.Itoa(index))
	return w
}

func replaceInText(text string, at idWord, replace func(idWord) string) string {
	if inner, err := rawjson.Parse(text); err == nil && (inner.IsObject() || inner.IsArray()) {
		return strings.Replace(text, string(inner), string(replaceIDWords(inner, at, replace)), 1)
	}
	hasIDKey := isIDKey(at.key)
	spans := slices.DeleteFunc(wordPattern().FindAllStringIndex(text, -1), func(span []int) bool {
		isWholeID := hasIDKey && span[1]-span[0] == len(text)
		return !isWholeID && !hasDigit(text[span[0]:span[1]])
	})
	join := func(word func(ordinal, start, end int) string) string {
		var out strings.Builder
		copied := 0
		for ordinal, span := range spans {
			out.WriteString(text[copied:span[0]] + word(ordinal, span[0], span[1]))
			copied = span[1]
		}
		return out.String() + text[copied:]
	}
	at.inList = at.inList || len(text) > maxSentenceBytes
	if !at.inList {
		at.place.sentence = join(func(_, _, _ int) string { return "" })
	}
	return join(func(ordinal, start, end int) string {
		const maxLabelBytes = 40
		at.text = text[start:end]
		at.place.ordinal = ordinal
		at.named = hasIDKey || !at.inList && idLabel().MatchString(text[max(0, start-maxLabelBytes):start])
		return replace(at)
	})
}
