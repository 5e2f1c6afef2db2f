package redact

import (
	"strings"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

var (
	keyBegins  = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*$`)
	keyHeader  = lazy.Regexp(`^\s*(Proc-Type|DEK-Info):`)
	base64Line = lazy.Regexp(`^\s*[A-Za-z0-9+/]+=*\s*$`)
)

// keyPart is where the latest line stood in a private key.
type keyPart int

const (
	outsideKey keyPart = iota
	keyHead
	keyBody
)

// Line is Text for one line of a stream, in which a private key takes many lines and a value may be below its name.
func (s *Secrets) Line(text string) string {
	if !s.Guess || strings.TrimSpace(text) == "" {
		return s.Text(text)
	}
	s.key = s.key.next(text)
	if s.key == keyBody {
		return s.hide(strings.TrimSpace(text))
	}
	masked := s.Text(s.maskAwaited(text))
	s.awaited = s.awaited.next(text)
	return masked
}

var (
	opensValue = lazy.Regexp(`([\w-]+)["']?\s*[:=]\s*(\[|[|>]-?)?\s*$`)
	namesEntry = lazy.Regexp(`^[\s-]*["']?name["']?: ["']?([\w-]+)["']?,?\s*$`)
	loneValue  = lazy.Regexp(`^([\s-]*(?:["']?value["']?: )?["']?)([^\s"',:\[\]{}]+)["']?,?\s*\]?,?\s*$`)
)

// awaitedValue is a name whose value, or list of values, is on the next lines.
type awaitedValue struct {
	name   string
	isList bool
}

// next returns what is awaited after a line.
func (a awaitedValue) next(line string) awaitedValue {
	end := line[max(0, len(line)-2*maxNameLength):]
	isItem := a.isList || strings.HasPrefix(strings.TrimSpace(line), "- ")
	if isItem && !strings.ContainsAny(line, "]:") {
		return a
	}
	if !strings.ContainsAny(end, ":=") {
		return awaitedValue{}
	}
	if found := opensValue().FindStringSubmatch(end); found != nil {
		return awaitedValue{name: strings.Clone(found[1]), isList: found[2] == "["}
	}
	if found := namesEntry().FindStringSubmatch(end); found != nil {
		return awaitedValue{name: strings.Clone(found[1])}
	}
	return awaitedValue{}
}

// maskAwaited masks a line that holds only the value of a secret name on an earlier line.
func (s *Secrets) maskAwaited(line string) string {
	if s.awaited.name == "" {
		return line
	}
	found := loneValue().FindStringSubmatch(line)
	if found == nil || !mayBeCredential(found[2]) || !s.isSecretKey(s.awaited.name, found[2]) {
		return line
	}
	return found[1] + s.hide(found[2]) + line[len(found[1])+len(found[2]):]
}

// next returns the part that a line is in, given the part of the line before it.
func (p keyPart) next(line string) keyPart {
	const minFirstLine = 40
	mayBeBody := p == keyBody || p == keyHead && len(line) >= minFirstLine
	switch {
	case p == keyHead && keyHeader().MatchString(line):
		return keyHead
	case mayBeBody && base64Line().MatchString(line):
		return keyBody
	case strings.Contains(line, "PRIVATE KEY") && keyBegins().MatchString(line):
		return keyHead
	}
	return outsideKey
}
