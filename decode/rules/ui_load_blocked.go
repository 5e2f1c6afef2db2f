package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/decode/shapes"
	"github.com/mcparley/mcparley/decode/viewhtml"
	"github.com/mcparley/mcparley/internal/lib/csp"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
)

var uiLoadBlocked = Rule{
	ID:       "ui-load-blocked",
	Severity: Error,
	When: "A view's HTML loads something that its Content Security Policy does not allow, or the browser blocked " +
		"something in a run. It is a warning for anything but a script, and a note if the browser may never ask for it.",
	Fix:  "Add the origin to _meta.ui.csp in the content that resources/read returns, under the key for that load.",
	Link: appsSpec + "#content-security-policy-enforcement",
	start: func() check {
		onTools := map[string]string{} // the csp that a tool has in vain, by the URI of its view
		listing := eachTool(func(_ *decode.Message, _ string, tool rawjson.Value, _ decode.Location, _ report) {
			if uri, _ := mcp.ViewOf(tool); uri != "" && len(onTools) < maxViewsRead {
				onTools[strings.Clone(uri)] = strings.Clone(words.Clip(string(tool.Get("_meta", "ui", "csp")), maxToolCSP))
			}
		})()
		return check{
			toolList: listing.toolList,
			review: func(c *decode.Connection, _ decode.Negotiation, report report) {
				for uri, view := range currentViews(c) {
					newLoadJudge(c, uri, onTools[uri], report).readHTML(view)
				}
				for _, run := range currentRuns(c) {
					judge := newLoadJudge(c, run.URI, onTools[run.URI], report)
					for _, violation := range run.Violations {
						judge.readViolation(run, violation)
					}
				}
			},
		}
	},
}

const maxToolCSP = 4 << 10 // bytes

// loadJudge checks one view's loads. A load in the HTML and its violation in a run get the same subject.
type loadJudge struct {
	uri    string
	policy csp.Policy
	inVain string // the text of the declarations that have no effect, and that other rules report
	report report
}

func newLoadJudge(c *decode.Connection, uri, onTool string, report report) loadJudge {
	settings := c.SettingsOf(uri).Value
	policy, problems := csp.Parse(settings.Get("csp"))
	j := loadJudge{uri: uri, policy: policy, report: aboutView(uri, report)}
	if !asksSomething(settings.Get("csp")) {
		j.inVain = onTool
	}
	for _, fault := range settingsFaults(settings) {
		if fault.Problem == shapes.WrongKey && fault.NearMiss == "csp" {
			keys := fault.Pointer.Keys()
			j.inVain += string(settings.Get(keys[len(keys)-1]))
		}
	}
	for _, problem := range problems {
		if problem.Fault != csp.NoHost {
			j.inVain += string(problem.Value)
		}
	}
	return j
}

// settingsFaults returns what messageMalformed finds in a view's _meta.ui.
func settingsFaults(settings rawjson.Value) []shapes.Fault {
	if !settings.Exists() {
		return nil
	}
	read := `{"contents":[{"uri":"ui://view","text":"","_meta":{"ui":` + settings + `}}]}`
	return shapes.Result(mcp.ReadResource, mcp.Legacy, read.Object())
}

func (j loadJudge) readHTML(view *decode.ViewDocument) {
	for _, load := range view.Loads {
		verdict := j.policy.Check(load.Kind, load.URL)
		isMasked := view.Masked && strings.Contains(load.URL, redact.Mask)
		if verdict.Outcome == csp.Allowed || verdict.Outcome == csp.Relative || isMasked {
			continue
		}
		verb := "will block"
		if load.Conditional {
			verb = "will, if the view uses it, block"
		}
		j.blocked(load.Kind, verdict, occurrence{
			at:       view.Location,
			severity: severityOfLoss(load.Kind, load.Conditional),
			message:  fmt.Sprintf("In the view %s, hosts %s %s", clip(j.uri), verb, describeLoad(load.Kind, load.URL)),
		})
	}
}

func (j loadJudge) readViolation(run *decode.ViewRun, violation decode.Seen[capture.ViolationPayload]) {
	if violation.What.IsEval() { // Where the view depends on eval, an exception follows.
		return
	}
	kind := csp.KindOf(violation.What.Directive)
	url := violation.What.Blocked
	if url == "data" || url == "blob" {
		url += ":"
	}
	verdict := j.policy.Check(kind, url)
	o := occurrence{
		at:       violation.Location,
		severity: severityOfLoss(kind, false),
		subject:  verdict.Origin,
		message:  fmt.Sprintf("In the view %s, the browser blocked %s", clip(j.uri), describeLoad(kind, url)),
	}
	switch {
	case violation.What.OwnPolicy:
		o.subject = "own policy"
		o.message += ", because of a policy in the view's own HTML."
		o.fix = `Remove <meta http-equiv="Content-Security-Policy"> from the HTML. The host sets the policy.`
	case url == "wasm-eval":
		o.message = fmt.Sprintf("In the view %s, the browser blocked WebAssembly.", clip(j.uri))
		o.fix = "Do that work in JavaScript or on the server. The policy for views does not allow WebAssembly."
	case j.lacksScheme(run.Document, kind, url):
		o.severity = Note
		o.message += ". Its URL starts with //, which is https in real hosts and http in mcparley."
		o.fix = "Start the URL with https://, so that mcparley can run the view."
	case verdict.Outcome == csp.Allowed:
		o.message += ", although its origin is declared. It probably redirects to another origin."
		o.fix = fmt.Sprintf("Find where the URL redirects, and add that origin to _meta.ui.csp.%s too.", kind.Key())
	default:
		j.blocked(kind, verdict, o)
		return
	}
	j.report(o)
}

// lacksScheme reports whether the HTML has a URL as //host/path, and the policy allows it over https.
func (j loadJudge) lacksScheme(view *decode.ViewDocument, kind csp.Kind, url string) bool {
	rest, isHTTP := strings.CutPrefix(url, "http://")
	return isHTTP && view != nil && slices.ContainsFunc(view.Loads, func(load viewhtml.Load) bool {
		return strings.HasPrefix(load.URL, "//"+rest) && j.policy.Check(kind, load.URL).Outcome == csp.Allowed
	})
}

// blocked ends an occurrence's sentence with the reason, and reports it.
func (j loadJudge) blocked(kind csp.Kind, verdict csp.Verdict, o occurrence) {
	o.subject = fmt.Sprint(kind.Key(), " ", verdict.Origin)
	_, host, _ := strings.Cut(verdict.Origin, "://")
	switch {
	case verdict.Outcome == csp.Undeclared && strings.Contains(j.inVain, host):
		return
	case verdict.Outcome == csp.Undeclared:
		o.message += fmt.Sprintf(", because csp.%s lacks %s.", verdict.Key, clip(verdict.Origin))
		o.fix = fmt.Sprintf("Add %s to _meta.ui.csp.%s in the content that resources/read returns.%s",
			quote(verdict.Origin), verdict.Key, j.otherKey(verdict))
	case kind == csp.Font && verdict.Origin == "data:":
		o.severity = Note
		o.message += ". The specification's policy has no data: fonts, though some hosts allow them."
		o.fix = "Serve the font from an origin in _meta.ui.csp.resourceDomains, or name a system font after it."
	default:
		o.message += ". No origin in csp can allow that."
		o.fix = "Write scripts and styles inline, use data: URLs for images, and load the rest over https " +
			"from a declared origin. Do not use <object> or <embed>."
	}
	j.report(o)
}

// otherKey returns a sentence if the origin is declared, but for other kinds of load.
func (j loadJudge) otherKey(verdict csp.Verdict) string {
	for _, key := range csp.Keys {
		if key != verdict.Key && slices.Contains(j.policy.Entries(key), verdict.Origin) {
			return fmt.Sprintf(" Its entry under %s does not cover this load.", key)
		}
	}
	return ""
}
