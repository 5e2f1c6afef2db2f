// Package rules finds the faults in a decoded conversation.
//
// A rule is one file, one line in its family's list, and the cases in testdata/ID.txt: at least one that raises it, and
// one titled "near miss: …" that differs from such a case by a line or two and does not. rules_test.go describes the
// format.
package rules

import (
	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
)

// Rule is one thing that can be wrong.
type Rule struct {
	ID       string
	Severity Severity // the usual one; When says where a finding has another
	When     string   // what raises it, and what that costs
	Fix      string   // the usual fix; a finding may give a more exact one
	Link     string   // the section of the specification
	// OnlyFailure says that its findings tell how a request failed, and not what in the negotiation led to that.
	OnlyFailure bool
	Timing      bool // it depends on when things happened, so two runs may differ in it by chance

	replaces        []*Rule      // symptoms of which this is the cause
	disprovedBy     []*Rule      // see occurrence.disproves
	generic         bool         // it only says that a request failed, and gives way to a finding that explainsFailure
	symptom         bool         // it says what was lost and not why, so it follows other findings of its severity
	explainsFailure bool         // it says why the requests that it marks failed
	judgesKeys      []string     // JSON keys whose faults it reports in place of messageMalformed
	needsLoss       bool         // a finding that hurts no host is dropped
	verdictNote     string       // a sentence that it adds to a clean verdict
	start           func() check // called for each connection
}

// Find returns the rule with an id that a user typed, or nil. Code refers to a rule by its value.
func Find(id string) *Rule {
	for _, rule := range All() {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

// report takes an occurrence from a check.
type report func(occurrence)

// occurrence is one place where a fault shows. Those that agree in side, extension and subject make one finding.
type occurrence struct {
	at        decode.Location
	severity  Severity       // 0 for the rule's own
	side      capture.Source // the side to fix
	extension string
	subject   string
	item      string // the tool, say, that the message names; the finding goes on to name the other items
	key       string // the JSON key at fault, for messageMalformed
	shape     string // tells apart the faults that package shapes finds
	losses    []Loss // what it costs in particular hosts
	message   string
	fix       string
	explains  []string // other extensions whose symptoms it replaces
	// it shows that the rules which name this one in disprovedBy are wrong, on any connection
	disproves         bool
	also              []int32 // later rows with the same fault
	related           []int32 // other rows that this one occurrence concerns
	fromExtensionSpec bool    // it breaks the extension's specification, which may not be final
}
