package hostconfig

import (
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// editor changes one entry in a config's text, and no other byte. Adding and then removing leaves the text as it was.
type editor struct {
	syntax syntax
	format entryFormat
	keys   []string
	text   string
}

func (s Server) edit() *editor {
	return &editor{syntax: s.file.host.syntax, format: s.file.host.entry, keys: s.keys, text: s.file.text}
}

// quote writes a string in a way that JSON and TOML share.
func quote(text string) string { return string(rawjson.Quote(text)) }

func quoteAll(texts []string) (literals []string) {
	for _, text := range texts {
		literals = append(literals, quote(text))
	}
	return literals
}

func listOf(literals []string) string { return "[" + strings.Join(literals, ", ") + "]" }

func (e *editor) mapOf(pairs []pair) string {
	var members []string
	for _, p := range pairs {
		members = append(members, e.syntax.assign(p.name, quote(p.value)))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (e *editor) find(key string) (member, bool) {
	for _, m := range slices.Backward(e.syntax.members(e.text, e.keys)) {
		if m.key == key {
			return m, true
		}
	}
	return member{}, false
}

func (e *editor) at(s span) string { return e.text[s.start:s.end] }

func (e *editor) replace(s span, with string) { e.text = e.text[:s.start] + with + e.text[s.end:] }

var lineStart = lazy.Regexp(`\r?\n[ \t]*$`)

// indentBefore returns the line break and indent before a place, if nothing else is before it on its line.
func (e *editor) indentBefore(place int) string {
	return lineStart().FindString(e.text[max(0, strings.LastIndexByte(e.text[:place], '\n')-1):place])
}

// comma returns a separator that puts a new neighbour on a line of its own if the one at place has one.
func (e *editor) comma(place int) string {
	if lead := e.indentBefore(place); lead != "" {
		return "," + lead
	}
	return ", "
}

// set gives a key a value. If the key is new, it goes after the member named neighbour.
func (e *editor) set(key, literal, neighbour string) {
	if m, found := e.find(key); found {
		e.replace(m.value, literal)
		return
	}
	m, _ := e.find(neighbour)
	place := e.lineEnd(m.end)
	separator := e.indentBefore(m.start)
	switch {
	case m.inBraces:
		place = m.end
		separator = e.comma(m.start)
	case separator == "" && strings.Contains(e.text, "\r\n"):
		separator = "\r\n"
	case separator == "":
		separator = "\n"
	}
	e.replace(span{place, place}, separator+m.parent+e.syntax.assign(key, literal))
}

func (e *editor) lineEnd(place int) int { return place + strings.IndexAny(e.text[place:]+"\n", "\r\n") }

// prepend puts literals at the start of a list.
func (e *editor) prepend(list member, literals []string) {
	if len(list.items) == 0 {
		e.replace(span{list.value.start + 1, list.value.start + 1}, strings.Join(literals, ", "))
		return
	}
	first := list.items[0].start
	e.replace(span{first, first}, strings.Join(append(literals, ""), e.comma(first)))
}

func (e *editor) remove(keys ...string) {
	for _, key := range keys {
		for m, found := e.find(key); found; m, found = e.find(key) {
			end := e.lineEnd(m.end)
			switch comment := strings.TrimLeft(e.text[m.end:end], " \t"); {
			case m.inBraces:
				e.cut(m.span, m.previous)
			case comment != "":
				e.replace(span{m.start, end}, comment)
			default:
				e.replace(span{m.start - len(e.indentBefore(m.start)), end}, "")
			}
		}
	}
}

// nextComma matches space and comments, and then a comma.
var nextComma = lazy.Regexp(`^(\s|(//|#)[^\n]*\n|/\*[^*]*\*+([^/*][^*]*\*+)*/)*,`)

func (e *editor) commaAfter(place int) (comma span, found bool) {
	end := place + len(nextComma().FindString(e.text[place:]))
	return span{end - 1, end}, end > place
}

// cut removes something with one of the commas beside it, but no comment. Previous is where its neighbour ends, or 0.
func (e *editor) cut(s span, previous int) {
	before, hasBefore := e.commaAfter(previous)
	hasBefore = hasBefore && previous > 0
	switch after, hasAfter := e.commaAfter(s.end); {
	case hasBefore && strings.TrimSpace(e.text[before.end:s.start]) == "":
		e.replace(span{before.start, s.end}, "")
	case hasAfter:
		e.replace(after, "")
		e.text = e.text[:s.start] + strings.TrimLeft(e.text[s.end:], rawjson.Space)
	case hasBefore:
		e.replace(s, "")
		e.replace(before, "")
	default:
		e.replace(s, "")
	}
}
