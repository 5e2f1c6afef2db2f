package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/testkit/script"
)

// The conversations in testdata are in the shorthand of package script, with these expectations:
//
//	want [#FRAME] RULE[:SEVERITY] SIDE [/POINTER] [xCOUNT] ["WORDS"]   a finding,
//
// by default on the frame above and with a count of 1
//
//	row EXTENSION CLIENT SERVER EFFECT                      of the last connection, as are the next two
//	verdict EXTENSION WORDS
//	era ERA
//	connections COUNT
//
// A case titled "near miss: …" is described in near_miss_test.go.
// SEVERITY is the rule's own unless it is given. SIDE is "-" for neither. WORDS are part of the message or the fix.
// A finding that no line wants fails the case.
var wantSyntax = regexp.MustCompile(`^(?:#(\d+) )?([a-z:-]+) (client|server|-)(?: (/\S*))?(?: x(\d+))?(?: "(.*)")?$`)

type outcome struct {
	script.Case
	connections int
	last        Review
	findings    []Finding
}

// runRules also reviews after every frame, as a live view does, which must not change the end.
func runRules(engine *Engine, c script.Case) outcome {
	decoder := decode.New(c.Catalog)
	decoder.ClientCommand = c.By
	o := outcome{Case: c}
	for i := range c.Frames {
		observeAndErase(decoder, engine, c.Frames[i])
		var findings []Finding
		for _, conn := range decoder.Connections {
			o.last = engine.Review(conn)
			findings = append(findings, o.last.Findings...)
		}
		o.connections = len(decoder.Connections)
		o.findings = Merge(findings)
	}
	return o
}

func scripts(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	return paths
}

// engineFor returns the rules that judge a file. Shorthand leaves out what a case is not about, such as a tool's
// schema, so most families judge only the files that want one of their rules. All judge a file named complete-*.
func engineFor(path string, cases []script.Case) *Engine {
	engine := NewEngine()
	if strings.HasPrefix(filepath.Base(path), "complete-") {
		return engine
	}
	judges := map[string]bool{}
	for _, c := range cases {
		for _, e := range c.Expectations {
			if match := wantSyntax.FindStringSubmatch(e.Rest); match != nil {
				id, _, _ := strings.Cut(match[2], ":")
				judges[id] = true
			}
		}
	}
	onShorthand := []*Family{&advertisementRules, &degradationRules, &failureRules, &taskRules, &appRules}
	engine.rules = nil
	for _, family := range Families() {
		isWanted := slices.ContainsFunc(family.Rules, func(r *Rule) bool { return judges[r.ID] })
		if isWanted || slices.Contains(onShorthand, family) {
			engine.rules = append(engine.rules, family.Rules...)
		}
	}
	return engine
}

func TestConversations(t *testing.T) {
	for _, path := range scripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cases := script.Load(t, path)
			for _, c := range cases {
				t.Run(c.Title, func(t *testing.T) { runRules(engineFor(path, cases), c).verify(t) })
			}
		})
	}
}

func (o outcome) verify(t *testing.T) {
	surplus := slices.Clone(o.findings)
	for _, e := range o.Expectations {
		if e.Verb != "want" {
			if got := o.fact(t, e); !strings.Contains(got, e.Rest) {
				t.Errorf("%s %s, but got %q", e.Verb, e.Rest, got)
			}
		} else if index := slices.IndexFunc(surplus, wanted(t, e)); index >= 0 {
			surplus = slices.Delete(surplus, index, index+1)
		} else {
			t.Errorf("missing after #%d: %s", e.Frame, e.Rest)
		}
	}
	for _, f := range surplus {
		t.Errorf("surplus: #%d %s:%s %s %s x%d %q %q",
			f.Frame, f.Rule.ID, f.Severity, f.Side, f.Pointer, f.Count, f.Message, f.Fix)
	}
	o.verifyForm(t)
}

func wanted(t *testing.T, e script.Expectation) func(Finding) bool {
	match := wantSyntax.FindStringSubmatch(e.Rest)
	if match == nil {
		t.Fatalf("cannot read: want %s", e.Rest)
	}
	frame := cmp.Or(match[1], strconv.Itoa(e.Frame))
	rule := match[2]
	side := match[3]
	pointer := match[4]
	count := cmp.Or(match[5], "1")
	words := match[6]
	rule, severity, _ := strings.Cut(rule, ":")
	return func(f Finding) bool {
		return f.Rule.ID == rule && f.Severity.String() == cmp.Or(severity, f.Rule.Severity.String()) &&
			cmp.Or(string(f.Side), "-") == side && strconv.Itoa(f.Frame) == frame && strconv.Itoa(f.Count) == count &&
			(pointer == "" || string(f.Pointer) == pointer) && strings.Contains(f.Message+" "+f.Fix, words)
	}
}

// fact words what is so in the form of an expectation.
func (o outcome) fact(t *testing.T, e script.Expectation) string {
	name, rest, _ := strings.Cut(e.Rest, " ")
	switch id := o.Catalog.Expand(name); e.Verb {
	case "row":
		a := statusOf(o.last.Negotiation, id)
		return fmt.Sprint(name, " ", cmp.Or(a.Client, "none"), " ", a.Server, " ", a.Effect)
	case "verdict":
		if text := o.last.Verdicts[id].Text; !strings.Contains(text, rest) {
			return text
		}
		return e.Rest
	case "era":
		return string(o.last.Negotiation.Era)
	case "connections":
		return strconv.Itoa(o.connections)
	}
	t.Fatalf("cannot read: %s %s", e.Verb, e.Rest)
	return ""
}

// verifyForm checks what holds for any finding.
func (o outcome) verifyForm(t *testing.T) {
	for _, f := range o.findings {
		switch {
		case f.Rule == &internalError:
			t.Error(f.Message)
		case f.Frame < 1 || f.Frame > len(o.Frames) ||
			f.Pointer != "" && !o.Frames[f.Frame-1].Msg.At(f.Pointer).Exists():
			t.Errorf("%s points at nothing: #%d %s", f.Rule.ID, f.Frame, f.Pointer)
		case f.Severity > Note && (f.Side == "" || f.Fix == ""):
			t.Errorf("%s lacks a side or a fix", f.Rule.ID)
		case !strings.HasSuffix(f.Message, ".") || strings.Contains(f.Message, "%!"):
			t.Errorf("%s says %q", f.Rule.ID, f.Message)
		case !f.Touches(f.Row):
			t.Errorf("%s does not mark its own row", f.Rule.ID)
		}
	}
}

func TestEveryRuleIsExplained(t *testing.T) {
	for _, rule := range All() {
		sentences := strings.HasSuffix(rule.When, ".") && strings.HasSuffix(rule.Fix, ".")
		if !sentences || !strings.HasPrefix(rule.Link, "https://") || rule.Severity == 0 || Find(rule.ID) != rule {
			t.Errorf("%+v lacks its text, link, severity or an id of its own", *rule)
		}
	}
}

// observeAndErase overwrites the frame afterwards, as a session does, so that a rule which keeps a part of it fails.
func observeAndErase(decoder *decode.Decoder, engine *Engine, frame capture.Frame) {
	decoder.Decode(&frame, func(m *decode.Message) {
		engine.Observe(m)
		clear(m.Body)
		clear(m.Meta)
		*m.Envelope = decode.Envelope{}
	})
	frame = capture.Frame{}
}
