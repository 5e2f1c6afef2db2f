package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var messageMalformed = Rule{
	ID:       "message-malformed",
	Severity: Error,
	When: "A message of the protocol, of Tasks or of Apps lacks a required key, or has a value of the wrong type " +
		"or form. An official SDK refuses the whole message. It is a warning if the message passes and only the value " +
		"is lost, as with a misspelt key, and a note if official SDKs accept it.",
	Fix:  "Send the value that the finding names, in the form that it gives.",
	Link: spec + "schema",
	start: stateless(check{message: func(m *decode.Message, report report) {
		if !m.IsRPC() || m.Flaw != "" || m.Record.Bodiless {
			return
		}
		for _, fault := range m.ShapeFaults() {
			if !isMasked(m, fault.Found) {
				report(malformed(m, fault))
			}
		}
	}}),
}

func isMasked(m *decode.Message, value rawjson.Value) bool {
	return m.Record.Redacted && strings.Contains(string(value), redact.Mask)
}

var severityOfHarm = map[shapes.Harm]Severity{shapes.Refused: Error, shapes.Ignored: Warning, shapes.Tolerated: Note}

func malformed(m *decode.Message, fault shapes.Fault) occurrence {
	keys := fault.Pointer.Keys()
	o := occurrence{
		at:        m.InBody(keys...),
		severity:  severityOfHarm[fault.Harm],
		side:      m.From,
		extension: fault.Extension,
		subject:   fmt.Sprint(m.Method, " ", fault.Pattern, " ", fault.Problem, fault.Harm),
		item:      fault.Owner,
		shape:     fmt.Sprint(m.Method, " ", fault.Pattern, " ", fault.Problem),
		fix:       shapeFix(fault, keys[len(keys)-1]),
	}
	if fault.Problem == shapes.Missing {
		o.at = m.InBody(keys[:len(keys)-1]...)
	}
	if m.Body == nil && !m.Raw.At(o.at.Pointer[len(m.Pointer):]).Exists() {
		o.at = m.Location // It has no params.
	}
	o.key = strings.Clone(keys[len(keys)-1])
	o.message = describeFault(m, fault) + ". " + shapeCost(m, fault)
	return o
}

func describeFault(m *decode.Message, fault shapes.Fault) string {
	place := describeMessage(m)
	if fault.Owner != "" {
		place += ", for the " + fault.Owner
	}
	return fmt.Sprintf("In %s, %s %s", place, dottedPath(fault.Pointer), shapeProblem(fault))
}

func describeMessage(m *decode.Message) string {
	switch m.Kind {
	case decode.Result:
		return "the result of " + describeCall(m)
	case decode.Error:
		return fmt.Sprintf("the error %d", m.Code())
	}
	return "the params of " + describeCall(m)
}

func describeCall(m *decode.Message) string {
	if m.Call != nil {
		return clip(m.Call.Title())
	}
	return clip(m.Method)
}

// dottedPath writes a pointer as code would: tools[0].name.
func dottedPath(pointer rawjson.Pointer) string {
	var path strings.Builder
	for _, key := range pointer.Keys() {
		if key != "" && strings.Trim(key, "0123456789") == "" {
			path.WriteString("[" + key + "]")
		} else {
			path.WriteString("." + key)
		}
	}
	return clip(strings.TrimPrefix(path.String(), "."))
}

func shapeProblem(fault shapes.Fault) string {
	switch {
	case fault.Problem == shapes.Missing && fault.NearMiss != "":
		return "is missing, and there is " + quote(fault.NearMiss) + " instead"
	case fault.Problem == shapes.Missing:
		return "is missing"
	case fault.Problem == shapes.WrongKey && fault.NearMiss != "":
		return "is not a key of the protocol, which has " + fault.NearMiss
	case fault.Problem == shapes.WrongKey:
		return "is not a valid key"
	}
	return fmt.Sprintf("is %s, but must be %s", clip(fault.Found), fault.Allowed)
}

func shapeCost(m *decode.Message, fault shapes.Fault) string {
	switch {
	case fault.Harm == shapes.Tolerated:
		return "Official SDKs accept this, but other peers may not."
	case fault.Harm == shapes.Ignored && fault.Problem == shapes.WrongKey:
		return fmt.Sprintf("The %s ignores it.", m.From.Peer())
	case fault.Harm == shapes.Ignored:
		return fmt.Sprintf("The %s may ignore it or refuse the message.", m.From.Peer())
	case m.Kind != decode.Result || m.From != server:
		return fmt.Sprintf("A strict %s refuses the whole message.", m.From.Peer())
	case m.Method == mcp.Initialize, m.Method == mcp.Discover:
		return "A strict client refuses the result, and does not connect."
	}
	if listing, lists := mcp.ListingOf(m.Method); lists {
		return fmt.Sprintf("A strict client refuses the whole list, and shows no %ss.", listing.Noun)
	}
	return "A strict client refuses the result, and the request fails."
}

func shapeFix(fault shapes.Fault, key string) string {
	switch {
	case fault.Advice != "":
		return fault.Advice
	case fault.Problem == shapes.Missing && fault.NearMiss != "":
		return fmt.Sprintf("Rename %s to %s.", quote(fault.NearMiss), quote(key))
	case fault.Problem == shapes.Missing:
		return fmt.Sprintf("Add %s, with %s.", quote(key), fault.Allowed)
	case fault.Problem == shapes.WrongKey && fault.NearMiss != "":
		return fmt.Sprintf("Rename %s to %s.", quote(key), quote(fault.NearMiss))
	case fault.Problem == shapes.WrongKey:
		return fmt.Sprintf("As the key, use %s.", fault.Allowed)
	case fault.NearMiss != "":
		return fmt.Sprintf("Write %s in place of %s.", quote(fault.NearMiss), clip(fault.Found))
	case holdsJSON(fault.Found):
		return fmt.Sprintf("Send %s itself, not a string that holds it.", fault.Allowed)
	}
	return fmt.Sprintf("Send %s there.", fault.Allowed)
}

// holdsJSON reports whether a value is a string that was made by encoding another value.
func holdsJSON(v rawjson.Value) bool {
	inner, err := rawjson.Parse(v.Text())
	return err == nil && inner.Exists() && !inner.IsString()
}

// withoutExplainedShapes drops each finding of messageMalformed whose fault a more specific rule reports too.
func withoutExplainedShapes(findings []Finding) []Finding {
	isGeneral := func(f Finding) bool { return f.Rule == &messageMalformed }
	if !slices.ContainsFunc(findings, isGeneral) {
		return findings
	}
	specific := slices.DeleteFunc(slices.Clone(findings), isGeneral)
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return isGeneral(f) && isExplainedShape(f, specific)
	})
}

func isExplainedShape(general Finding, specific []Finding) bool {
	explained := map[int32]bool{}
	for _, f := range specific {
		isAtKey := strings.HasSuffix(string(general.Pointer), string(rawjson.Pointer("").To(general.key)))
		sameValue := isAtKey && f.Frame == general.Frame && general.Pointer.Contains(f.Pointer)
		judgesKey := slices.Contains(f.Rule.judgesKeys, general.key)
		if (sameValue || judgesKey) && f.Severity >= min(general.Severity, Warning) {
			for _, row := range f.Rows {
				explained[row] = true
			}
		}
	}
	return !slices.ContainsFunc(general.Rows, func(row int32) bool { return !explained[row] })
}
